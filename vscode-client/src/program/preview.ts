import {
  CancellationTokenSource,
  Disposable,
  type Event,
  EventEmitter,
  languages,
  OverviewRulerLane,
  type TextDocument,
  type TextEditor,
  TextEditorRevealType,
  ThemeColor,
  type Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";

import { messageOf } from "../problem";
import type { Server } from "../server/server";
import { PREVIEW_SCHEME, previewOf, sourceOf } from "./source";
import type { Translations } from "./translations";

const PAUSE = 200; // milliseconds without typing before the preview is renewed

interface View {
  origins: (number | null)[];
  request?: CancellationTokenSource;
  timer?: NodeJS.Timeout;
}

/** The C++ of a .pseudo file as a read-only document, with the lines that belong together marked on both sides. */
export class Preview {
  private readonly views = new Map<string, View>();
  private readonly changes = new EventEmitter<Uri>();
  readonly onDidChange = this.changes.event;
  private readonly mark = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor("editor.wordHighlightStrongBackground"),
    overviewRulerColor: new ThemeColor("editorOverviewRuler.wordHighlightStrongForeground"),
    overviewRulerLane: OverviewRulerLane.Center,
  });

  constructor(private readonly translations: Translations) {}

  register(server: Server): Disposable {
    // With another model or other phrases, the same text can mean other code.
    const renewAll = () => {
      for (const { uri } of workspace.textDocuments) this.renew(uri);
    };
    const projects = workspace.createFileSystemWatcher("**/c3po.toml");
    const { onDidChange, onDidCreate, onDidDelete } = projects;
    const causes: Event<unknown>[] = [server.onDidChange, onDidChange, onDidCreate, onDidDelete];
    return Disposable.from(
      this.mark,
      projects,
      workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, this),
      ...causes.map((listen) => listen(renewAll)),
      this.translations.onDidBuild((uri) => {
        this.renew(uri);
      }),
      // The sign that the server's own build, on saving, has ended.
      languages.onDidChangeDiagnostics(({ uris }) => {
        for (const uri of uris) this.renew(uri);
      }),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document.uri.scheme === PREVIEW_SCHEME) this.follow();
        else if (contentChanges.length) this.renew(document.uri);
      }),
      workspace.onDidCloseTextDocument(({ uri }) => this.views.delete(uri.toString())),
      ...[window.onDidChangeTextEditorSelection, window.onDidChangeVisibleTextEditors].map((listen) =>
        listen(() => {
          this.follow();
        }),
      ),
    );
  }

  async show(source: TextDocument): Promise<void> {
    const options = { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false };
    await window.showTextDocument(previewOf(source.uri), options);
    this.follow();
  }

  async provideTextDocumentContent(uri: Uri): Promise<string | undefined> {
    const view = this.views.get(uri.toString()) ?? { origins: [] };
    this.views.set(uri.toString(), view);
    view.request?.cancel();
    const { token } = (view.request = new CancellationTokenSource());
    const { code, origins } = await Promise.resolve(workspace.openTextDocument(sourceOf(uri)))
      .then((source) => this.translations.preview(source, token))
      .catch((error: unknown) => ({ code: messageOf(error).replace(/^/gm, "// "), origins: [] }));
    if (token.isCancellationRequested) return undefined;
    view.origins = origins;
    this.follow(); // lines can move while the code stays the same
    return code;
  }

  private renew(source: Uri): void {
    const uri = previewOf(source);
    const view = this.views.get(uri.toString());
    if (!view) return;
    clearTimeout(view.timer);
    view.timer = setTimeout(() => {
      this.changes.fire(uri);
    }, PAUSE);
  }

  /** Mark what the cursor's line became, or came from, in the editor on the other side. */
  private follow(): void {
    const active = window.activeTextEditor;
    for (const editor of window.visibleTextEditors) {
      const { document } = editor;
      const lines = active ? this.counterparts(active, document) : [];
      const ranges = lines.filter((line) => line < document.lineCount).map((line) => document.lineAt(line).range);
      editor.setDecorations(this.mark, ranges);
      if (ranges.length) editor.revealRange(ranges[0], TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  private counterparts({ document, selection }: TextEditor, other: TextDocument): number[] {
    const [first, last] = [selection.start.line, selection.end.line];
    const origins = (preview: Uri, source: Uri) =>
      (preview.query === source.toString() && this.views.get(preview.toString())?.origins) || [];
    const became = origins(other.uri, document.uri).flatMap((origin, line) =>
      origin !== null && first <= origin && origin <= last ? [line] : [],
    );
    const cameFrom = origins(document.uri, other.uri).slice(first, last + 1);
    return [...became, ...new Set(cameFrom.filter((origin) => origin !== null))];
  }
}
