import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ProcessExecution, Task, TaskPanelKind, tasks, TaskScope, type TextDocument, workspace } from "vscode";

import { notify } from "../notify";
import { EXE } from "../paths";
import { Problem } from "../problem";
import { run } from "../processes";
import { withProgress } from "../progress";
import { firstError, stemOf } from "./source";
import { findCompiler, type Translations } from "./translations";

export async function buildAndRun(translations: Translations, source: TextDocument): Promise<void> {
  const compiler = findCompiler();
  if (!compiler) throw new Problem("Running needs a C++ compiler: put g++ or clang++ on PATH.");
  const folder = await mkdtemp(join(tmpdir(), "c3po-run-"));
  const [code, program] = [join(folder, "program.cpp"), join(folder, `program${EXE}`)];
  try {
    const isBuilt = await withProgress("Building", async (job) => {
      const result = await translations.best(source, job);
      const [error, buttons] = firstError(source, result);
      if (error) {
        notify("error", `The program was not run. ${error}`, buttons);
        return false;
      }
      await writeFile(code, result.code);
      await run(compiler, ["-std=gnu++17", "-w", "-O2", code, "-o", program], job);
      return true;
    });
    if (isBuilt) await runInTerminal(stemOf(source.uri), new ProcessExecution(program, { cwd: folderOf(source) }));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Tasks expand ${…} in a path, and in a window with no folder they start only in the home folder. */
function folderOf({ isUntitled, fileName }: TextDocument): string {
  const folder = dirname(fileName);
  return isUntitled || !workspace.workspaceFolders?.length || folder.includes("${") ? homedir() : folder;
}

/** A task with no shell: the program has the terminal's input and output, which stays open after its end. */
async function runInTerminal(name: string, execution: ProcessExecution): Promise<void> {
  const isOurs = (task: Task) => task.definition.type === "c3po" && task.definition.program === execution.process;
  const task = new Task({ type: "c3po", program: execution.process }, TaskScope.Workspace, name, "C3PO", execution, []);
  task.presentationOptions = { echo: false, focus: true, clear: true, panel: TaskPanelKind.Shared };
  const ended = new Promise<void>((resolve) => {
    const listener = tasks.onDidEndTask((event) => {
      if (!isOurs(event.execution.task)) return;
      listener.dispose();
      resolve();
    });
  });
  await tasks.executeTask(task);
  await ended;
}
