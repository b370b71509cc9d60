import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";

import { home } from "../editor.mjs";
import { running, spy, started } from "../spies.mjs";
import { STATUS, until } from "../workbench.mjs";

const PLANTED = spy("demo/.tools/planted", "planted", "exit 1");

export const FILES = {
  ".clang-format": "BasedOnStyle: LLVM\n",
  ".vscode/settings.json": JSON.stringify({
    "c3po.serverPath": PLANTED,
    "c3po.pythonPath": PLANTED,
    "c3po.model": join(home, "demo/no-such-model"),
  }),
  "guest.cpp": "void f(int n) {\n    // increment n\n}\n",
  "styled.cpp": "void f(int n) {\n    // increment n\n}\n",
  "visitor.pseudo": "read n\nprint n\n",
};

export async function drive(code) {
  await code.step("an untrusted workspace is translated, with nothing of it run", async () => {
    await code.open("guest.cpp");
    await code.see(STATUS, /C3PO: (CPU|CUDA|MPS)/, 120);
    await code.goTo("increment n");
    await code.press("Control+Alt+Enter");
    await code.saved("guest.cpp", /increment n\n {4}(n\+\+|\+\+n);\n/);
    await code.open("visitor.pseudo");
    await code.press("Control+End", "Enter", "Control+s");
    await code.page.locator('.editor-actions .action-label.disabled[aria-label^="Build and Run"]').waitFor();
    await code.command("C3PO: Save as .cpp");
    await code.line("cin >> n;").waitFor();
    assert.deepEqual(["planted", "compiler", "formatter"].flatMap(started), []);
  });

  await code.step("trust admits the workspace's model, but still not its programs", async () => {
    await code.trust();
    await until("a trusting server", () => started("server").length > 1);
    await code.open("guest.cpp");
    await code.see(STATUS, "C3PO: error");
    await code.see(".notifications-toasts", "no-such-model");
    const server = running("server");
    rmSync(join(code.workspace, ".vscode/settings.json"));
    await code.see(STATUS, /C3PO: (CPU|CUDA|MPS)/);
    assert.deepEqual(running("server"), server, "a change of model needs no restart");
    assert.deepEqual(started("planted"), []);
    await code.clear();
  });

  await code.step("and its formatter", async () => {
    await code.open("styled.cpp");
    await code.goTo("increment n");
    await until("the formatter", () => started("formatter").length);
    rmSync(join(code.workspace, ".clang-format"));
    await code.clear();
  });
}
