import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";

import { write } from "../editor.mjs";
import { HOLD, running } from "../spies.mjs";
import { TOAST, until } from "../workbench.mjs";

const PREVIEW = '.monaco-editor[data-uri^="c3po-preview"]';
const SOURCE = '.monaco-editor[data-uri^="vscode-remote"]';
const GROUPS = ".editor-group-container";
const HOSTILE = 'print "*/ <b>`x`</b> [a](command:b) $(c)"';
const ODD_NAME = "it's $(odd) ${name}.pseudo";

export const FILES = {
  "primes.pseudo": readFileSync(new URL("../../../examples/primes.pseudo", import.meta.url), "utf8"),
  "sketch.pseudo": "read n\nprint n\n",
  "sketch.cpp": "// my own work\n",
  [ODD_NAME]: "read n\nprint n * 2\n",
  "broken.pseudo": "read n\n#include <no-such-header>\nprint n\n",
  "triangle.pseudo": "read n\nset total to 0\nfor i = 0 to n\n    add i to total\nprint total\n",
  "tests/triangle/1.in": "4\n",
};

/** The text of the lines that an editor marks as the other side's. */
const marked = (code, editor) =>
  code.page.locator(editor).evaluate((root) => {
    const rows = [...root.querySelectorAll(".view-overlays > div")].filter((row) => row.querySelector("[class*=TextEditorDecorationType]"));
    const lines = [...root.querySelectorAll(".view-line")].filter((line) => rows.some((row) => row.style.top === line.style.top));
    return lines.map((line) => line.innerText.replaceAll("\u00a0", " ").trim()).join("\n");
  });

export async function drive(code) {
  const { page } = code;
  const preview = `${PREVIEW} .view-line`;

  await code.step("the preview follows the cursor, both ways", async () => {
    await code.open("primes.pseudo");
    await code.press("Control+k", "v");
    await code.see(preview, "int main()");
    await code.goTo("divisible");
    await until("the marked C++", async () => /^if \(n % d == 0\)/.test(await marked(code, PREVIEW)));
    await code.screenshot("preview.png", `${GROUPS} .title, ${preview}`, GROUPS, 0);
    await code.goTo("cin >> limit");
    await until("the marked pseudocode", async () => (await marked(code, SOURCE)) === "read limit");
    await code.clear();
  });

  await code.step("blocks indent, and the preview keeps up with typing and keeps text as text", async () => {
    await code.open("sketch.pseudo");
    await code.hover("print n", "cout << n");
    await code.command("C3PO: Open the C++ Preview");
    await code.see(preview, "cout << n");
    await code.press("Control+End");
    await code.type("if n > 0\n");
    await page.keyboard.insertText(HOSTILE);
    await code.see(preview, `cout << ${HOSTILE.slice(6)}`);
    await code.saved("sketch.pseudo", `read n\nprint n\nif n > 0\n    ${HOSTILE}`);
  });

  await code.step("saving as .cpp asks before it replaces, and undo brings the text back", async () => {
    await code.command("C3PO: Save as .cpp");
    await code.see(".monaco-dialog-box", "sketch.cpp already exists");
    await code.button("Cancel");
    assert.equal(code.read("sketch.cpp"), FILES["sketch.cpp"]);
    await code.command("C3PO: Save as .cpp");
    await code.button("Replace");
    await page.locator('.monaco-editor.focused[data-uri$="sketch.cpp"]').waitFor();
    assert.match(code.read("sketch.cpp"), /int main\(\)/);
    await code.press("Control+z");
    await code.saved("sketch.cpp", FILES["sketch.cpp"]);
    await code.clear();
  });

  await code.step("a program runs in a terminal, whatever its file is called", async () => {
    await page.locator(".explorer-item", { hasText: ODD_NAME }).dblclick();
    await page.locator('.editor-actions [aria-label^="Build and Run"]').click();
    await code.answer("21", /21\s+42\b/);
    await code.clear();
  });

  await code.step("one with an error is not run, and the message leads to the line", async () => {
    await code.open("broken.pseudo");
    await code.command("C3PO: Build and Run");
    await code.see(TOAST, "The program was not run. Line 2");
    await code.button("Go to Line");
    await code.see(".statusbar", "Ln 2,");
    await code.clear();
  });

  const search = async () => {
    await code.command("C3PO: Search Against Sample Tests");
    await code.pick("tests/triangle");
  };

  let wanted;
  await code.step("cancelling a search stops the compiler", async () => {
    await code.open("triangle.pseudo");
    await code.command("C3PO: Open the C++ Preview");
    await code.see(preview, /i <=? n/);
    wanted = (await code.text(preview)).includes("i <= n") ? "i < n" : "i <= n"; // the other reading
    write("demo/tests/triangle/1.out", wanted === "i < n" ? "6\n" : "10\n");
    write(HOLD, "");
    await search();
    await until("the compiler", () => running("compiler").length);
    await code.button("Cancel");
    await until("the compiler's end", () => !running("compiler").length);
    rmSync(HOLD);
  });

  await code.step("a search shows what it changed, and that is what is saved", async () => {
    await search();
    await code.see(TOAST, "The tests pass with the changes shown");
    await code.see(".monaco-diff-editor .modified .view-line", wanted);
    await code.see(preview, wanted);
    await code.command("View: Close Editors in Other Groups");
    await code.screenshot("search.png", `${GROUPS} .title, .monaco-diff-editor .view-line`, GROUPS, 0);
    await code.button("Save as .cpp");
    await page.locator('.monaco-editor.focused[data-uri$="triangle.cpp"]').waitFor();
    assert.ok(code.read("triangle.cpp").includes(wanted));
    await code.clear();
  });
}
