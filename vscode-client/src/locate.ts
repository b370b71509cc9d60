import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

const NAME = process.platform === "win32" ? "c3po-server.exe" : "c3po-server";

/** The configured server, or else the first on PATH. A relative path could lead into the workspace, so none counts. */
export function locateServer(configured: string): string | undefined {
  const candidates = configured
    ? [configured.replace(/^~(?=[\\/])/, () => homedir())]
    : (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, NAME));
  return candidates.find((path) => isAbsolute(path) && isProgram(path));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
