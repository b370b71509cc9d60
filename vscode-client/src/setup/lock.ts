import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Run `work` while no other window does: after an update, all of them want to at once. */
export async function withLock(file: string, signal: AbortSignal | undefined, work: () => Promise<void>) {
  while (!take(file)) await sleep(250, undefined, { signal });
  try {
    await work();
  } finally {
    rmSync(file, { force: true });
  }
}

function take(file: string): boolean {
  try {
    writeFileSync(file, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  try {
    process.kill(Number(readFileSync(file, "utf8")) || NaN, 0);
  } catch (error) {
    // Its holder has died, unless it has only just let go.
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") rmSync(file, { force: true });
  }
  return false;
}
