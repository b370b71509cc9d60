// Translation in place. These ask only C3PO, so another extension's quick fix is never applied in its stead.
import { type TextEditor, window, workspace } from "vscode";
import {
  CodeAction,
  CodeActionRequest,
  CodeActionTriggerKind,
  ExecuteCommandRequest,
} from "vscode-languageclient/node";

import { notify } from "./notify";
import { Problem } from "./problem";
import { TRANSLATE_FILE } from "./server/protocol";
import type { Server } from "./server/server";
import { LANGUAGES } from "./settings";

export async function translateHere(server: Server): Promise<void> {
  const { document, selection } = activeEditor();
  const { version } = document;
  const client = await server.client();
  const actions = await client.sendRequest(CodeActionRequest.type, {
    textDocument: { uri: document.uri.toString() },
    range: client.code2ProtocolConverter.asRange(selection),
    context: { diagnostics: [], triggerKind: CodeActionTriggerKind.Invoked },
  });
  const best = actions?.filter((action) => CodeAction.is(action)).find((action) => action.isPreferred);
  if (!best?.edit) {
    window.setStatusBarMessage("C3PO finds nothing to translate here", 4000);
    return;
  }
  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(best.edit);
  if (document.version !== version || !(await workspace.applyEdit(edit))) {
    window.setStatusBarMessage("C3PO: the text changed meanwhile, so it was left as it is", 4000);
    return;
  }
  // A doubt is said in brackets in the action's title, which a key binding never shows.
  const doubt = /\((.+)\)$/.exec(best.title);
  if (doubt) notify("warning", `Translated (${doubt[1]}).`);
}

export async function translateWholeFile(server: Server): Promise<void> {
  const uri = activeEditor().document.uri.toString();
  const client = await server.client();
  await client.sendRequest(ExecuteCommandRequest.type, { command: TRANSLATE_FILE, arguments: [uri] });
}

function activeEditor(): TextEditor {
  const editor = window.activeTextEditor;
  if (editor && LANGUAGES.includes(editor.document.languageId)) return editor;
  throw new Problem("Open a C++ or .pseudo file first.");
}
