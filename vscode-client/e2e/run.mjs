// Drives hover, the code action and ghost text in a real VS Code. With a folder as argument, saves screenshots there.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { until, withEditor } from "./editor.mjs";

const VSIX = fileURLToPath(new URL("../c3po.vsix", import.meta.url));
const IMAGES = process.argv[2];
const GHOST = ".ghost-text-decoration, .ghost-text";
const LIGHT_BULB = ".lightBulbWidget, .codicon-gutter-lightbulb, .codicon-gutter-lightbulb-auto-fix";

const program = (...body) =>
  ["#include <iostream>", "#include <vector>", "", "int main() {", "    std::vector<int> scores = {7, 3, 9};"]
    .concat(body.map((line) => `    ${line}`), "}", "")
    .join("\n");

const FILES = {
  "hover.cpp": program("int n = 4;", "// append n to scores"),
  "action.cpp": program("read n", "while n > 0", "    print n", "    subtract 1 from n"),
  "ghost.cpp": program("int n = 4;"),
  "sketch.pseudo": "read n\nprint n\n",
};

await withEditor(VSIX, FILES, async (page, workspace) => {
  const { keyboard } = page;
  const line = (text) => page.locator(".editor-instance .view-line", { hasText: text }).first();
  const textOf = async (selector) => (await page.locator(selector).allInnerTexts()).join("").replaceAll("\u00a0", " ");
  const press = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
  };

  async function open(name) {
    await page.locator(".explorer-item", { hasText: name }).dblclick();
    await page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${name}"] .view-line`).first().waitFor();
  }

  async function assertSaved(name, expected) {
    const saved = () => readFileSync(join(workspace, name), "utf8");
    const isThere = async () => {
      await press("Control+s");
      return saved() === expected;
    };
    await until(name, isThere, 15).catch(() => assert.equal(saved(), expected));
  }

  /** Crop to the code, and to the widget that `selector` matches. */
  async function screenshot(name, selector) {
    if (!IMAGES) return;
    await page.waitForTimeout(500);
    const { x, y } = await page.locator(".editor-instance .monaco-editor").first().boundingBox();
    const boxes = await page
      .locator(`.editor-instance .view-line > span, ${selector}`)
      .evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON()));
    const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
    await page.screenshot({ path: join(IMAGES, name), clip: { x, y, width: right - x + 16, height: bottom - y + 8 } });
  }

  async function openActions() {
    await page.locator(LIGHT_BULB).first().waitFor();
    await press("Control+.");
    await page.locator(".action-widget", { hasText: "Translate to C++" }).waitFor();
  }

  /** The first hover also waits for the extension to start and the model to load. */
  async function hover(text, expected) {
    const isShown = async () => {
      await page.mouse.move(0, 0);
      await line(text).locator("> span").hover();
      await page.waitForTimeout(1500);
      return (await textOf(".monaco-hover:visible")).includes(expected);
    };
    await until(`a hover with ${expected}`, isShown);
  }

  await open("hover.cpp");
  await hover("append n", "scores.push_back(n);");
  await screenshot("hover.png", ".monaco-hover:visible");
  console.log("ok: hover on a comment");

  await line("append n").click();
  await openActions();
  await screenshot("code-action.png", ".action-widget");
  await press("Enter");
  await assertSaved("hover.cpp", program("int n = 4;", "// append n to scores", "scores.push_back(n);"));
  console.log("ok: code action on a comment");

  await open("sketch.pseudo");
  await hover("print n", "cout << n");
  console.log("ok: hover in a .pseudo file");

  await open("action.cpp");
  await line("read n").click();
  await press("Home", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+End");
  await page.locator(LIGHT_BULB).first().waitFor();
  await screenshot("selection-before.png", LIGHT_BULB);
  await openActions();
  await press("Enter");
  await line("std::cin").waitFor();
  await press("Control+s");
  const translated = await until("the file", () => /std::cin.*/s.exec(readFileSync(join(workspace, "action.cpp"), "utf8")));
  assert.match(translated[0], /^std::cin >> n;\n {4}while \(n > 0\) \{\n {8}std::cout << n.*;\n {8}n(--| -= 1);\n {4}\}\n\}\n$/);
  await press("ArrowRight");
  await screenshot("selection-after.png", LIGHT_BULB);
  await press("Control+z");
  await assertSaved("action.cpp", FILES["action.cpp"]);
  console.log("ok: code action on a selection, and one undo");

  await open("ghost.cpp");
  await line("int n").click();
  await press("End", "Enter");
  await keyboard.type("// sort scores", { delay: 60 });
  await until("ghost text", async () => (await textOf(GHOST)).includes("scores.end()"));
  await screenshot("ghost-text.png", GHOST);
  await press("Tab");
  const sorted = ["int n = 4;", "// sort scores", "std::sort(scores.begin(), scores.end());"];
  await line("<algorithm>").waitFor();
  await assertSaved("ghost.cpp", `#include <algorithm>\n${program(...sorted)}`);
  console.log("ok: ghost text after a comment, accepted with Tab, and its include");

  await press("Enter");
  await keyboard.type("append n to scores", { delay: 60 });
  await page.waitForTimeout(1000);
  if (await page.locator(".suggest-widget.visible").count()) await press("Escape");
  await until("ghost text", async () => (await textOf(GHOST)).includes("push_back(n)"));
  await press("Tab");
  await assertSaved("ghost.cpp", `#include <algorithm>\n${program(...sorted, "scores.push_back(n);")}`);
  console.log("ok: ghost text after bare pseudocode replaces it");
});
