import { basename, dirname } from "node:path";
import { commands, type Disposable, type TextDocument, Uri, window, workspace } from "vscode";

import { notify } from "../notify";
import { withProgress } from "../progress";
import { firstError, previewOf, SEARCH_SCHEME, stemOf } from "./source";
import type { Translations } from "./translations";

/** Searches against sample tests, and shows what that changed as a diff. */
export class Search {
  private readonly texts = new Map<string, string>();
  private searches = 0;

  constructor(private readonly translations: Translations) {}

  register(): Disposable[] {
    const provider = { provideTextDocumentContent: (uri: Uri) => this.texts.get(uri.toString()) };
    return [
      workspace.registerTextDocumentContentProvider(SEARCH_SCHEME, provider),
      workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
    ];
  }

  async run(source: TextDocument): Promise<void> {
    const tests = await chooseTests(source);
    if (!tests) return;
    const outcome = await withProgress("Searching", async (job) => {
      const before = await this.translations.preview(source, job.token);
      return { before, after: await this.translations.build(source, job, tests) };
    });
    if (!outcome) return;
    const { before, after } = outcome;
    const isChanged = before.code !== after.code;
    if (isChanged) {
      const title = `${stemOf(source.uri)}: before ↔ after the search`;
      const sides = [before, after].map(({ code }) => this.document(source.uri, code));
      await commands.executeCommand("vscode.diff", ...sides, title, { preview: false });
    }
    if (after.ok) {
      const text = `The tests pass with ${isChanged ? "the changes shown. Check them" : "the code as it was"}.`;
      notify("info", text, { "Save as .cpp": ["c3po.saveAsCpp", source.uri], Run: ["c3po.buildAndRun", source.uri] });
    } else {
      const [error, buttons] = firstError(source, after);
      notify("warning", `The search found no program that passes the tests. ${error}`, buttons);
    }
  }

  private document(source: Uri, code: string): Uri {
    const uri = previewOf(source).with({ scheme: SEARCH_SCHEME, fragment: String(this.searches++) });
    this.texts.set(uri.toString(), code);
    return uri;
  }
}

/** A folder of NAME.in and NAME.out. Those named after the file come first. */
async function chooseTests(source: TextDocument): Promise<string | undefined> {
  const files = await workspace.findFiles("**/*.out", "**/{node_modules,.*}/**", 5000);
  const hasInput = (file: Uri) =>
    workspace.fs.stat(file.with({ path: file.path.replace(/out$/, "in") })).then(
      () => [dirname(file.fsPath)],
      () => [],
    );
  const rank = (folder: string) => (basename(folder).includes(stemOf(source.uri)) ? 0 : 1);
  const folders = [...new Set((await Promise.all(files.map(hasInput))).flat())];
  folders.sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
  const items = folders.map((folder) => ({ label: workspace.asRelativePath(folder), folder }));
  const title = "C3PO: the folder of sample tests (NAME.in with NAME.out)";
  items.push({ label: "$(folder) Choose a folder…", folder: "" });
  const choice = await window.showQuickPick(items, { title });
  if (choice?.folder !== "") return choice?.folder;
  return (await window.showOpenDialog({ title, canSelectFolders: true, canSelectFiles: false }))?.[0].fsPath;
}
