import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Watch {
  signal?: AbortSignal;
  onLine?: (line: string) => void;
}

/** Start a program, with no shell. Neither the workspace's files nor another Python's can shadow its imports. */
export function launch(command: string, args: string[], signal?: AbortSignal): ChildProcessWithoutNullStreams {
  const env = { ...process.env, PYTHONPATH: undefined, PYTHONHOME: undefined };
  return spawn(command, args, { cwd: __dirname, env, signal, windowsHide: true });
}

/** Run a program to its end, and return its standard output. If it fails, the error quotes the most telling line. */
export async function run(command: string, args: string[], { signal, onLine }: Watch = {}): Promise<string> {
  const child = launch(command, args, signal);
  child.stdin.end();
  const [output, errors] = [child.stdout, child.stderr].map((input) => {
    const lines: string[] = [];
    createInterface({ input }).on("line", (line) => {
      if (!line.trim()) return;
      lines.push(line);
      onLine?.(line);
    });
    return lines;
  });
  await once(child, "close");
  if (child.exitCode === 0) return output.join("\n");
  const reason = errors.findLast((line) => /\berror\b/i.test(line)) ?? errors.at(-1) ?? output.at(0);
  throw new Error(reason?.trim() ?? `${command} ${ending(child)}`);
}

export function ending(child: ChildProcessWithoutNullStreams): string {
  return child.signalCode ? `was stopped by ${child.signalCode}` : `ended with status ${String(child.exitCode)}`;
}
