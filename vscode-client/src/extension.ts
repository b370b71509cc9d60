import { readFile } from "node:fs/promises";
import { commands, type ExtensionContext, type TextDocument, type Uri, window, workspace } from "vscode";

import { report } from "./notify";
import { Problem } from "./problem";
import { Preview } from "./program/preview";
import { buildAndRun } from "./program/run";
import { saveAsCpp } from "./program/save";
import { Search } from "./program/search";
import { sourceDocument } from "./program/source";
import { Translations } from "./program/translations";
import { Server } from "./server/server";
import { Installer } from "./setup/installer";
import { showMenu, showStatus, toggle } from "./status";
import { translateHere, translateWholeFile } from "./translate";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("C3PO", { log: true });
  const server = (running = new Server(new Installer(context, log), log));
  const translations = new Translations(server);
  const preview = new Preview(translations);
  const search = new Search(translations);

  const actions: Record<string, (uri?: Uri) => unknown> = {
    translateHere: () => translateHere(server),
    translateWholeFile: () => translateWholeFile(server),
    showPreview: async (uri) => preview.show(await sourceDocument(uri)),
    saveAsCpp: async (uri) => saveAsCpp(translations, await sourceDocument(uri)),
    buildAndRun: async (uri) => buildAndRun(translations, await trustedSource(uri)),
    searchWithTests: async (uri) => search.run(await trustedSource(uri)),
    installServer: () => server.install(),
    restartServer: () => server.restart(),
    toggle,
    showMenu: () => showMenu(server),
    showLog: () => {
      log.show();
    },
    getStarted: async () => {
      const open = () => commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#start`);
      await open(); // VS Code can load extensions' walkthroughs only now, and then shows its own
      await open();
    },
    openExample: async () => {
      const content = await readFile(context.asAbsolutePath("dist/example.pseudo"), "utf8");
      const document = await workspace.openTextDocument({ language: "pseudo", content });
      await window.showTextDocument(document);
      await preview.show(document);
    },
  };

  context.subscriptions.push(
    log,
    showStatus(server),
    preview.register(server),
    ...search.register(),
    ...Object.entries(actions).map(([name, action]) =>
      commands.registerCommand(`c3po.${name}`, (uri?: Uri) => Promise.resolve(uri).then(action).catch(report)),
    ),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("c3po")) server.applySettings().catch(report);
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

async function trustedSource(uri?: Uri): Promise<TextDocument> {
  if (workspace.isTrusted) return sourceDocument(uri);
  throw new Problem("C3PO runs no compiler or program in an untrusted workspace.");
}
