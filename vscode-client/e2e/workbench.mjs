// What a user does in VS Code, and sees of it. Everything waits for a condition.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const GHOST = ".ghost-text-decoration, .ghost-text";
export const LIGHT_BULB = ":is(.lightBulbWidget, .codicon-gutter-lightbulb, .codicon-gutter-lightbulb-auto-fix):visible";
export const TOAST = ".notifications-toasts .notification-list-item";
export const STATUS = '.statusbar-item[id="c3po.c3po.status"]';

/** Wait until `check` gives something truthy, and return it. */
export async function until(what, check, seconds = 60) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(200)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

export class Workbench {
  constructor(page, workspace, images) {
    Object.assign(this, { page, workspace, images });
  }

  async step(name, work) {
    await work();
    console.log(`ok: ${name}`);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  type(text) {
    return this.page.keyboard.type(text, { delay: 40 });
  }

  line(text) {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  /** Put the cursor at the end of a line. */
  async goTo(text) {
    await this.line(text).locator("> span").click();
    await this.press("End");
  }

  /** The text of what `selector` matches, from top to bottom. */
  async text(selector) {
    const parts = await this.page
      .locator(selector)
      .evaluateAll((nodes) => nodes.map((node) => [node.getBoundingClientRect().top, node.innerText]));
    const sorted = parts.sort(([a], [b]) => a - b).map(([top, text], i) => (i && top > parts[i - 1][0] ? `\n${text}` : text));
    return sorted.join("").replaceAll("\u00a0", " ");
  }

  async see(selector, expected, seconds) {
    const has = (text) => (expected instanceof RegExp ? expected.test(text) : text.includes(expected));
    await until(`${expected} in ${selector}`, async () => has(await this.text(selector)), seconds).catch(async (error) =>
      assert.fail(`${error.message}, which has: ${await this.text(selector)}`),
    );
  }

  row(text) {
    return this.page.locator(".quick-input-widget .monaco-list-row:visible", { hasText: text }).first();
  }

  pick(text) {
    return this.row(text).click();
  }

  async command(title) {
    // The palette lists only the commands that exist as it opens, and a new window is still gathering them.
    const attempt = async () => {
      const soon = { timeout: 5000 };
      await this.press("F1");
      await this.page.locator(".quick-input-box input:visible").fill(`>${title}`, soon);
      await this.row(title).waitFor(soon);
      return true;
    };
    await until(title, () => attempt().catch(() => this.press("Escape")));
    await this.pick(title);
  }

  button(name) {
    return this.page.locator(".monaco-button:visible").getByText(name, { exact: true }).first().click();
  }

  async open(name) {
    await this.page.locator(".explorer-item", { hasText: name }).first().dblclick();
    await this.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${name}"] .view-line`).first().waitFor();
  }

  /** Close every editor and message. Nothing may be unsaved. */
  async clear() {
    await this.command("Notifications: Clear All Notifications");
    await this.command("View: Close All Editor Groups");
    await this.page.locator(".editor-instance").first().waitFor({ state: "detached" });
  }

  async trust() {
    await this.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
    await this.page.locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ }).first().click();
    await this.see(".workspace-trust-editor", "You trust this");
    await this.page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
  }

  /** Give a line to the program in the terminal, see its output, and close the terminal. */
  async answer(input, expected) {
    await this.page.locator(".terminal.xterm.focus").waitFor();
    await this.type(`${input}\n`);
    await this.see(".xterm-rows", expected);
    await this.see(".xterm-rows", "press any key");
    await this.press("Enter");
  }

  read(name) {
    return readFileSync(join(this.workspace, name), "utf8");
  }

  /** Save the active file until it holds what is expected. */
  async saved(name, expected) {
    const isPattern = expected instanceof RegExp;
    const isThere = async () => {
      await this.press("Control+s");
      return isPattern ? expected.test(this.read(name)) : this.read(name) === expected;
    };
    await until(name, isThere).catch(() => assert[isPattern ? "match" : "equal"](this.read(name), expected));
  }

  async hover(text, expected) {
    await this.page.mouse.move(0, 0);
    await this.line(text).locator("> span").hover();
    await this.see(".monaco-hover:visible", expected);
  }

  /** Wait for ghost text that VS Code's own list of words may be hiding. */
  async dismissWordsFor(ghostText) {
    await until(`the ghost text ${ghostText}`, async () => {
      if (await this.page.locator(".suggest-widget.visible").count()) await this.press("Escape");
      else return ghostText.test(await this.text(GHOST));
    });
  }

  async openActions() {
    await this.page.locator(LIGHT_BULB).first().waitFor();
    await this.press("Control+.");
    await this.see(".action-widget", "Translate to C++");
  }

  /** When pictures are wanted: from the top left of `origin` to the bottom right of all that `selector` matches. */
  async screenshot(name, selector, origin = ".editor-instance .monaco-editor", margin = 16) {
    if (!this.images) return;
    if (!selector.includes("hover")) await this.page.mouse.move(0, 0);
    await sleep(700); // for fading
    const { x, y } = await this.page.locator(origin).first().boundingBox();
    const boxes = await this.page
      .locator(selector)
      .evaluateAll((nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON()));
    const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
    const clip = { x, y, width: right - x + margin, height: bottom - y + margin / 2 };
    await this.page.screenshot({ path: join(this.images, name), clip });
  }
}
