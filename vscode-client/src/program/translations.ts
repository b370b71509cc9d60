import { randomUUID } from "node:crypto";
import { type CancellationToken, EventEmitter, type TextDocument, type Uri, workspace } from "vscode";
import { WorkDoneProgress } from "vscode-languageclient/node";

import { onPath } from "../paths";
import { Problem } from "../problem";
import type { Job } from "../progress";
import { BUILD, PREVIEW, type Translation } from "../server/protocol";
import type { Server } from "../server/server";

/** Asks for the C++ of a whole .pseudo file. The server keeps what a build or search chose until the file is edited. */
export class Translations {
  private readonly builds = new EventEmitter<Uri>();
  readonly onDidBuild = this.builds.event;

  constructor(private readonly server: Server) {}

  async preview({ uri }: TextDocument, token: CancellationToken): Promise<Translation> {
    const client = await this.server.client();
    return client.sendRequest(PREVIEW, { textDocument: { uri: uri.toString() } }, token);
  }

  /** With the compiler's help where one may run. */
  async best(document: TextDocument, job: Job): Promise<Translation> {
    const compiles = workspace.isTrusted && workspace.getConfiguration("c3po").get("budget") !== 0 && findCompiler();
    return compiles ? this.build(document, job) : fresh(document, await this.preview(document, job.token));
  }

  async build(document: TextDocument, job: Job, tests?: string): Promise<Translation> {
    const client = await this.server.client();
    const workDoneToken = randomUUID();
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (progress) => {
      if (progress.kind === "report") job.report(progress.message ?? "", progress.percentage);
    });
    try {
      const params = { textDocument: { uri: document.uri.toString() }, tests, workDoneToken };
      return fresh(document, await client.sendRequest(BUILD, params, job.token));
    } finally {
      listener.dispose();
      this.builds.fire(document.uri);
    }
  }
}

export function findCompiler(): string | undefined {
  return onPath("g++", "clang++").at(0);
}

function fresh(document: TextDocument, translation: Translation): Translation {
  if (translation.version === document.version) return translation;
  throw new Problem("The pseudocode changed meanwhile. Run the command again.");
}
