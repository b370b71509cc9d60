import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { createInterface } from "node:readline";
import { type LogOutputChannel, workspace } from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  MessageType,
  ShowMessageNotification,
} from "vscode-languageclient/node";

import { notify } from "../notify";
import { ending, launch } from "../processes";
import { LANGUAGES, serverSettings } from "../settings";
import { STATUS, type Status } from "./protocol";

// Not every scheme: the preview and the old side of a diff are C++ too, and cannot be edited.
const SCHEMES = ["file", "untitled", "vscode-notebook-cell"];

/** One process of the server, and its client. It never restarts itself. */
export class Connection extends LanguageClient {
  /** Settles when the process is gone, with the reason. */
  readonly ended: Promise<string>;
  readonly started: Promise<void>;
  private readonly child: ChildProcessWithoutNullStreams;

  constructor(command: string, log: LogOutputChannel, onStatus: (status: Status) => void) {
    const ours = { trusted: workspace.isTrusted, appendGhostText: true, status: true };
    const initializationOptions = { ...serverSettings(), ...ours };
    const child = launch(command, []);
    super("c3po", "C3PO", () => Promise.resolve({ reader: child.stdout, writer: child.stdin }), {
      documentSelector: LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme }))),
      initializationOptions,
      initializationFailedHandler: () => {
        child.kill("SIGKILL");
        return false;
      },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart }),
      },
      outputChannel: log,
    });
    this.child = child;
    this.ended = watch(child, log);
    this.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      // With a button, VS Code shows all of a long message.
      if (type === MessageType.Error) notify("error", message, { "Show Log": ["c3po.showLog"] });
      else notify(type === MessageType.Warning ? "warning" : "info", message);
    });
    this.onNotification(STATUS, onStatus);
    this.started = this.start();
  }

  /** Only logged: the library would show three messages for one crash. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  async close(): Promise<void> {
    if (this.isRunning()) await this.dispose().catch(() => undefined); // logged already
    this.child.kill("SIGKILL");
    await this.ended;
  }
}

function watch(child: ChildProcessWithoutNullStreams, log: LogOutputChannel): Promise<string> {
  let last = "";
  createInterface({ input: child.stderr }).on("line", (line) => {
    log.info(line);
    last = line.trim() || last;
  });
  return new Promise((resolve) => {
    const end = () => {
      resolve(ending(child) + (child.exitCode && last ? `: ${last}` : ""));
    };
    child.on("error", (error) => {
      resolve(`could not be started: ${error.message}`);
    });
    // Its last words can arrive after it exits, but a child of its own can hold the pipes open for ever.
    child.on("close", end).on("exit", () => setTimeout(end, 500));
  });
}
