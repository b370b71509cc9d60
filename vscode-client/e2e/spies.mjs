// Stand-ins that note each start of the server, the compiler and the formatter, and then run the real one.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

import { find, home, write } from "./editor.mjs";

const log = (name) => join(home, `${name}.log`);

/** While this file exists, the compiler does not return. */
export const HOLD = join(home, "hold");

export const spy = (path, name, body) => write(path, `#!/bin/sh\necho $$ >> '${log(name)}'\n${body}\n`);

export const SERVER = spy("my tools/server", "server", `exec '${find("C3PO_SERVER", "c3po-server")}' "$@"`);
spy("bin/g++", "compiler", `while [ -e '${HOLD}' ]; do sleep 0.2; done\nexec '${find("CXX", "g++")}' "$@"`);
spy("bin/clang-format", "formatter", "exit 1");
export const PATH = join(home, "bin") + delimiter + process.env.PATH;

/** The ids of the processes that were started. */
export const started = (name) => (existsSync(log(name)) ? readFileSync(log(name), "utf8").trim().split("\n") : []).map(Number);

/** A process's state and parent, from Linux's /proc. */
export function status(id) {
  try {
    const [state, parent] = readFileSync(`/proc/${id}/stat`, "utf8").split(") ").at(-1).split(" ");
    return { isAlive: state !== "Z", parent: Number(parent) };
  } catch {
    return { isAlive: false };
  }
}

export const running = (name) => started(name).filter((id) => status(id).isAlive);
