import { commands, ConfigurationTarget, Disposable, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";

import type { Server } from "./server/server";
import { isEnabled, LANGUAGES } from "./settings";

const LOOKS = {
  missing: ["cloud-download", "install", "warning"],
  installing: ["loading~spin", "installing"],
  loading: ["loading~spin", "loading"],
  ready: ["check", "ready"],
  off: ["circle-slash", "off"],
  error: ["error", "error", "error"],
};

/** The status item, shown beside the files that C3PO serves. */
export function showStatus(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Right, 100);
  item.name = "C3PO";
  const update = () => {
    const { status } = server;
    const [icon, word, colour] = LOOKS[status.state];
    const device = status.state === "ready" && status.device?.toUpperCase();
    item.text = `$(${icon}) C3PO: ${device || word}`;
    item.tooltip = status.message || (device ? `The model runs on: ${device}` : undefined);
    item.backgroundColor = colour ? new ThemeColor(`statusBarItem.${colour}Background`) : undefined;
    item.command = status.state === "missing" ? "c3po.installServer" : "c3po.showMenu";
    void commands.executeCommand("setContext", "c3po.ready", status.state === "ready");
    if (LANGUAGES.includes(window.activeTextEditor?.document.languageId ?? "")) item.show();
    else item.hide();
  };
  update();
  const listeners = [server.onDidChange, window.onDidChangeActiveTextEditor, workspace.onDidOpenTextDocument];
  return Disposable.from(item, ...listeners.map((listen) => listen(update)));
}

export async function showMenu(server: Server): Promise<void> {
  const scope = workspace.workspaceFolders ? " in This Workspace" : "";
  const choice = await window.showQuickPick(
    [
      { label: `$(circle-slash) Switch ${isEnabled() ? "Off" : "On"}${scope}`, command: "c3po.toggle" },
      { label: "$(gear) Settings", command: "workbench.action.openSettings", argument: "@ext:c3po.c3po" },
      { label: "$(output) Show the Log", command: "c3po.showLog" },
      { label: "$(refresh) Restart the Server", command: "c3po.restartServer" },
      { label: "$(cloud-download) Install the Server", command: "c3po.installServer" },
      { label: "$(book) Get Started", command: "c3po.getStarted" },
    ],
    { title: "C3PO", placeHolder: server.status.message },
  );
  if (choice) await commands.executeCommand(choice.command, choice.argument);
}

export async function toggle(): Promise<void> {
  const target = workspace.workspaceFolders ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  await workspace.getConfiguration("c3po").update("enabled", !isEnabled(), target);
}
