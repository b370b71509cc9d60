import { GHOST, LIGHT_BULB } from "../workbench.mjs";

const CODE = ".editor-instance .view-line > span";

const program = (...body) =>
  ["#include <iostream>", "#include <vector>", "", "int main() {", "    std::vector<int> scores = {7, 3, 9};"]
    .concat(body.map((line) => `    ${line}`), "}", "")
    .join("\n");
const awkward = (line) => `// 🙂 page\f two\r\nvoid f(int n) {\r\n\tauto face = "🙂🙂";\r\n\t${line}\r\n}\r\n`;

export const FILES = {
  "hover.cpp": program("int n = 4;", "// append n to scores"),
  "action.cpp": program("read n", "while n > 0", "    print n", "    subtract 1 from n"),
  "ghost.cpp": program("int n = 4;"),
  "awkward.cpp": awkward('set face to "🙃"'),
  "tabs.cpp": "void f(int n) {\n\tn = 0;\n\t// increment n\n\n}\n",
  "closers.cpp": program("int n = 4;", "while n > 0 {", "    n--;", "}"),
};

export async function drive(code) {
  await code.step("hover on a comment", async () => {
    await code.open("hover.cpp");
    await code.hover("append n", "scores.push_back(n);");
    await code.screenshot("hover.png", `${CODE}, .monaco-hover:visible`);
  });

  await code.step("code action on a comment", async () => {
    await code.goTo("append n");
    await code.openActions();
    await code.screenshot("code-action.png", `${CODE}, .action-widget`);
    await code.press("Enter");
    await code.saved("hover.cpp", program("int n = 4;", "// append n to scores", "scores.push_back(n);"));
  });

  const loop = /std::cin >> n;\n {4}while \(n > 0\) \{\n {8}std::cout << n.*;\n {8}n(--| -= 1| = n - 1);\n {4}\}\n\}\n$/;
  await code.step("code action on a selection, and one undo", async () => {
    await code.open("action.cpp");
    await code.goTo("read n");
    await code.press("Home", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+End");
    await code.page.locator(LIGHT_BULB).first().waitFor();
    await code.screenshot("selection-before.png", CODE);
    await code.openActions();
    await code.press("Enter");
    await code.saved("action.cpp", loop);
    await code.press("ArrowRight");
    await code.screenshot("selection-after.png", CODE);
    await code.press("Control+z");
    await code.saved("action.cpp", FILES["action.cpp"]);
  });

  await code.step("the key for the whole file, and one undo", async () => {
    await code.press("Control+Home", "Control+Alt+Shift+Enter");
    await code.saved("action.cpp", loop);
    await code.press("Control+z");
    await code.saved("action.cpp", FILES["action.cpp"]);
  });

  await code.step("the key for one line, among emoji, a form feed and CRLF", async () => {
    await code.open("awkward.cpp");
    await code.goTo("set face");
    await code.press("Control+Alt+Enter");
    await code.saved("awkward.cpp", awkward('face = "🙃";'));
  });

  await code.step("a brace that is there already is not doubled", async () => {
    await code.open("closers.cpp");
    await code.goTo("while n");
    await code.press("Control+Alt+Enter");
    await code.saved("closers.cpp", program("int n = 4;", "while (n > 0) {", "    n--;", "}"));
  });

  const sorted = ["int n = 4;", "// sort scores", "std::sort(scores.begin(), scores.end());"];
  await code.step("ghost text after a comment, accepted with Tab, and its include", async () => {
    await code.open("ghost.cpp");
    await code.goTo("int n");
    await code.press("Enter");
    await code.type("// sort scores");
    await code.see(GHOST, "scores.end()");
    await code.screenshot("ghost-text.png", `${CODE}, ${GHOST}`);
    await code.press("Tab");
    await code.line("<algorithm>").waitFor();
    await code.saved("ghost.cpp", `#include <algorithm>\n${program(...sorted)}`);
  });

  await code.step("ghost text after bare pseudocode replaces it, with no doubled bracket", async () => {
    await code.press("Enter");
    await code.type("append (n + 1) to scores");
    await code.dismissWordsFor(/push_back\(\(?n \+ 1/);
    await code.press("Tab");
    await code.line("append (n").waitFor({ state: "detached" });
    await code.saved("ghost.cpp", /end\(\)\);\n {4}scores\.push_back\((n \+ 1|\(n \+ 1\))\);\n\}\n$/);
  });

  await code.step("Tab at the margin indents, and only the next one accepts", async () => {
    await code.open("tabs.cpp");
    await code.goTo("increment n");
    await code.press("ArrowDown", "Tab");
    await code.see(GHOST, /n\+\+|\+\+n/);
    await code.saved("tabs.cpp", "void f(int n) {\n\tn = 0;\n\t// increment n\n\t\n}\n");
    await code.press("Tab");
    await code.saved("tabs.cpp", /increment n\n\t(n\+\+|\+\+n);\n\}\n$/);
    await code.clear();
  });
}
