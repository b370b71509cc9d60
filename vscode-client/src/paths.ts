import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join, resolve } from "node:path";

import { Problem } from "./problem";

export const EXE = process.platform === "win32" ? ".exe" : "";

/** A setting that holds a path. `base` is where a relative one starts: the workspace's folder, if it is trusted. */
export interface PathSetting {
  name: string;
  value: string;
  base?: string;
}

export function expand({ name, value, base }: PathSetting): string {
  const path = value.replace(/^~(?=$|[\\/])/, () => homedir());
  if (isAbsolute(path)) return path;
  if (base) return resolve(base, path);
  throw new Problem(`${name} is "${value}". A relative path needs a trusted workspace folder to start from.`, name);
}

/** The program that a setting names. A bare name is sought on PATH. */
export function configuredProgram(setting: PathSetting): string {
  const { name, value } = setting;
  const isBare = basename(value) === value;
  const found = isBare ? onPath(value)[0] : program(expand(setting));
  if (found) return found;
  throw new Problem(`${name} is "${value}", which is not a program${isBare ? " on PATH" : ""}.`, name);
}

/** Every match, in order. A relative entry of PATH could lead into the workspace, so none counts. */
export function onPath(...names: string[]): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return names.flatMap((name) => folders.flatMap((folder) => program(join(folder, name)) ?? []));
}

function program(path: string): string | undefined {
  return [path, path + EXE].find((candidate) => {
    try {
      accessSync(candidate, constants.X_OK);
      return statSync(candidate).isFile();
    } catch {
      return false;
    }
  });
}
