import { configuredProgram, onPath, type PathSetting } from "../paths";
import type { Environment } from "../setup/environment";

export interface Found {
  command: string;
  source: "c3po.serverPath" | "the extension's environment" | "PATH";
}

/** The one order in which the server is sought. A setting that is wrong is an error, and is never passed over. */
export function locateServer(setting: PathSetting, environment: Environment): Found | undefined {
  if (setting.value) return { command: configuredProgram(setting), source: "c3po.serverPath" };
  if (environment.installed) return { command: environment.server, source: "the extension's environment" };
  const command = onPath("c3po-server").at(0);
  return command ? { command, source: "PATH" } : undefined;
}
