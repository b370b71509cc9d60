import { workspace } from "vscode";

import { expand, type PathSetting } from "./paths";

export const LANGUAGES = ["cpp", "pseudo"];

const PASSED_ON = ["enabled", "device", "ghostText", "diagnostics", "compileOnSave", "budget", "searchBudget"];

export function isEnabled(): boolean {
  return workspace.getConfiguration("c3po").get("enabled", true);
}

export function pathSetting(key: "serverPath" | "pythonPath" | "model"): PathSetting {
  const value = workspace.getConfiguration("c3po").get<unknown>(key);
  const base = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  return { name: `c3po.${key}`, value: typeof value === "string" ? value.trim() : "", base };
}

/** The settings that the server reads. */
export function serverSettings(): Record<string, unknown> {
  const settings = workspace.getConfiguration("c3po");
  const model = pathSetting("model");
  const values = Object.fromEntries(PASSED_ON.map((key) => [key, settings.get<unknown>(key)]));
  return { ...values, model: model.value && expand(model) };
}
