import { running, started, status } from "../spies.mjs";
import { until } from "../workbench.mjs";

export const FILES = {};

export async function drive(code) {
  const { page } = code;

  await code.step("in a window with no folder, the walkthrough's example runs", async () => {
    await page.goto(new URL("/?ew=true", page.url()).href);
    await code.command("C3PO: Get Started");
    await page.getByText("Write a whole program").first().click();
    await code.button("Open an Example");
    await code.see('.monaco-editor[data-uri^="c3po-preview"] .view-line', "bool isPrime");
    await code.command("C3PO: Build and Run");
    await code.answer("12", /\b5\s+7\s+11\b/);
  });

  await code.step("every server ends with its editor", async () => {
    process.kill(status(started("server").at(-1)).parent, "SIGKILL");
    await until("the servers' end", () => !running("server").length, 30);
  });
}
