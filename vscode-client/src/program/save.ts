import { Range, type TextDocument, Uri, ViewColumn, window, workspace, WorkspaceEdit } from "vscode";

import { notify } from "../notify";
import { withProgress } from "../progress";
import { firstError, stemOf } from "./source";
import type { Translations } from "./translations";

export async function saveAsCpp(translations: Translations, source: TextDocument): Promise<void> {
  const result = await withProgress("Translating", (job) => translations.best(source, job));
  const target = result && (await chooseTarget(source, result.code));
  if (!target) return;

  // As an edit, so that Undo brings back what was replaced, unsaved changes included.
  const edit = new WorkspaceEdit();
  if (await exists(target)) {
    const { lineCount } = await workspace.openTextDocument(target);
    edit.replace(target, new Range(0, 0, lineCount, 0), result.code);
  } else {
    edit.createFile(target, { contents: Buffer.from(result.code) });
  }
  const document = (await workspace.applyEdit(edit)) && (await workspace.openTextDocument(target));
  if (!document || (document.isDirty && !(await document.save()))) throw new Error(`Could not write ${target.fsPath}.`);
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, preview: false });
  const [error, buttons] = firstError(source, result);
  if (error) notify("warning", `Saved, with errors. ${error}`, buttons);
}

/** The .cpp file beside the source. Other text is only ever replaced after a question. */
async function chooseTarget(source: TextDocument, code: string): Promise<Uri | undefined> {
  const name = `${stemOf(source.uri)}.cpp`;
  const ask = (defaultUri?: Uri) => window.showSaveDialog({ defaultUri, filters: { "C++": ["cpp", "cc", "cxx"] } });
  if (source.isUntitled) return ask();
  const target = Uri.joinPath(source.uri, "..", name);
  if (!(await exists(target)) || (await workspace.openTextDocument(target)).getText() === code) return target;
  const options = { modal: true, detail: "Undo in that file brings its text back." };
  const question = `${name} already exists. Replace it?`;
  const choice = await window.showWarningMessage(question, options, "Save As…", "Replace");
  return choice === "Replace" ? target : choice && ask(target);
}

async function exists(uri: Uri): Promise<boolean> {
  return workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
}
