import { commands, window } from "vscode";

import { messageOf, plain, Problem } from "./problem";

/** Buttons, each with the command that it runs and that command's arguments. */
export type Buttons = Record<string, [string, ...unknown[]]>;

const SHOW = {
  error: window.showErrorMessage,
  warning: window.showWarningMessage,
  info: window.showInformationMessage,
};

export function notify(kind: keyof typeof SHOW, text: string, buttons: Buttons = {}): void {
  const message = plain(text.startsWith("C3PO") ? text : `C3PO: ${text}`);
  void SHOW[kind](message, ...Object.keys(buttons)).then((choice) => {
    if (choice) void commands.executeCommand(...buttons[choice]);
  });
}

export function report(error: unknown): void {
  const buttons: Buttons = {};
  if (!(error instanceof Problem)) buttons["Show Log"] = ["c3po.showLog"];
  else if (error.setting) buttons["Open Setting"] = ["workbench.action.openSettings", error.setting];
  notify("error", messageOf(error), buttons);
}
