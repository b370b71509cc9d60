import { commands, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { locateServer } from "./locate";

const SETTING = "c3po.serverPath";

let client: LanguageClient | undefined;
let pending = Promise.resolve(); // restarts run one at a time

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("C3PO", { log: true });
  const restart = () => {
    pending = pending
      .then(stop)
      .then(() => start(context, log))
      .catch((error: unknown) => {
        log.error(String(error));
      });
  };
  context.subscriptions.push(
    log,
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SETTING)) restart();
    }),
  );
  restart();
}

export function deactivate(): Promise<void> {
  return pending.then(stop);
}

async function start(context: ExtensionContext, log: LogOutputChannel): Promise<void> {
  const configured = workspace.getConfiguration().get(SETTING, "").trim();
  const command = locateServer(configured);
  if (!command) {
    void reportMissing(configured);
    return;
  }
  log.info(`Starting ${command}`);
  // Neither the workspace's files nor another Python's may shadow the server's imports.
  const options = { cwd: context.extensionPath, env: { ...process.env, PYTHONPATH: "", PYTHONHOME: "" } };
  client = new LanguageClient(
    "c3po",
    "C3PO",
    { command, options },
    {
      documentSelector: [{ language: "cpp" }, { language: "pseudo" }],
      initializationOptions: { trusted: workspace.isTrusted, appendGhostText: true },
      outputChannel: log,
    },
  );
  await client.start();
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

async function reportMissing(configured: string): Promise<void> {
  const problem = configured
    ? `${SETTING} is "${configured}", which is not the full path of a program.`
    : `c3po-server is not on PATH. Install the Python package c3po-lsp, or set ${SETTING}.`;
  if (await window.showErrorMessage(`C3PO: ${problem}`, "Open Setting")) {
    await commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}
