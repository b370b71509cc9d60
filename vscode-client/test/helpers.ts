import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { TestContext } from "node:test";

/** The interpreter itself, as a version manager's shim needs the PATH that tests replace. */
export const PYTHON = execFileSync("python3.14", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();

/** A folder with a space in its name. It and any change to the environment end with the test. */
export function sandbox(t: TestContext): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "c3po test ")));
  const before = { ...process.env };
  t.after(() => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, before);
    rmSync(folder, { recursive: true });
  });
  return folder;
}

export function script(path: string, body = ""): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}
