// The messages that C3PO adds to LSP. docs/protocol.md describes them.
import { NotificationType, RequestType, type TextDocumentIdentifier } from "vscode-languageclient/node";

export interface Status {
  state: "loading" | "ready" | "off" | "error";
  device?: string;
  message: string;
}

export interface Translation {
  version: number;
  code: string;
  /** For each line of `code`, the line of pseudocode that it came from. */
  origins: (number | null)[];
  messages: { line: number; text: string; severity: string }[];
  ok?: boolean;
}

interface Params {
  textDocument: TextDocumentIdentifier;
  tests?: string;
  workDoneToken?: string;
}

export const STATUS = new NotificationType<Status>("c3po/status");
export const PREVIEW = new RequestType<Params, Translation, void>("c3po/preview");
export const BUILD = new RequestType<Params, Translation, void>("c3po/build");
export const TRANSLATE_FILE = "c3po.translateFile";
