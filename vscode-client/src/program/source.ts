import { posix } from "node:path";
import { type TextDocument, Uri, window, workspace } from "vscode";

import type { Buttons } from "../notify";
import { Problem } from "../problem";
import type { Translation } from "../server/protocol";

// Read-only documents of C++. The query of each is the URI of its pseudocode.
export const PREVIEW_SCHEME = "c3po-preview";
export const SEARCH_SCHEME = "c3po-search";

export function stemOf(source: Uri): string {
  return posix.parse(source.path).name;
}

export function previewOf(source: Uri): Uri {
  return Uri.from({ scheme: PREVIEW_SCHEME, path: `/${stemOf(source)} (preview).cpp`, query: source.toString() });
}

export function sourceOf(uri: Uri): Uri {
  return [PREVIEW_SCHEME, SEARCH_SCHEME].includes(uri.scheme) ? Uri.parse(uri.query) : uri;
}

/** The .pseudo file that a command is for: the one given by a menu, or the active one, or the one behind a preview. */
export async function sourceDocument(given?: Uri): Promise<TextDocument> {
  const uri = given ?? window.activeTextEditor?.document.uri;
  const document = uri && (await workspace.openTextDocument(sourceOf(uri)));
  if (document?.languageId === "pseudo") return document;
  throw new Problem("Open a .pseudo file first.");
}

/** The first error of a translation in words, with a button that leads to its line. */
export function firstError(document: TextDocument, { messages }: Translation): [string, Buttons] {
  const error = messages.find(({ severity }) => severity === "error");
  if (!error) return ["", {}];
  const at = { line: error.line, character: 0 };
  const open: Buttons[string] = ["vscode.open", document.uri, { selection: { start: at, end: at } }];
  return [`Line ${String(error.line + 1)}: ${error.text}`, { "Go to Line": open }];
}
