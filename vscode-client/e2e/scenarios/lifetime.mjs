import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { configure, write } from "../editor.mjs";
import { running, SERVER, spy, started } from "../spies.mjs";
import { STATUS, TOAST, until } from "../workbench.mjs";

const READY = /C3PO: (CPU|CUDA|MPS)/;

export const FILES = { "doubt.pseudo": "set total to 1\nprint totl\n" };

export async function drive(code) {
  const squiggles = code.page.locator(".squiggly-warning, .squiggly-error");
  const nextServer = async (cause) => {
    const before = started("server").length;
    await cause();
    await until("a new server", () => started("server").length > before);
    await code.see(STATUS, READY);
    assert.equal(running("server").length, 1);
  };

  await code.step("a setting applies without a restart", async () => {
    await code.open("doubt.pseudo");
    await squiggles.first().waitFor();
    const server = running("server");
    configure({ "c3po.serverPath": SERVER, "c3po.diagnostics": false });
    await squiggles.first().waitFor({ state: "detached" });
    assert.deepEqual(running("server"), server);
  });

  await code.step("switched off, no server runs", async () => {
    await code.page.locator(STATUS).click();
    await code.pick("Switch Off in This Workspace");
    await code.see(STATUS, "C3PO: off");
    assert.deepEqual(running("server"), []);
    assert.deepEqual(JSON.parse(code.read(".vscode/settings.json")), { "c3po.enabled": false });
    await nextServer(() => code.command("C3PO: Switch On or Off"));
  });

  await code.step("a server that cannot start gives one message and no loop", async () => {
    const tooOld = spy("old-server", "old", "echo 'SyntaxError: invalid syntax' >&2; exit 1");
    configure({ "c3po.serverPath": tooOld });
    await code.see(STATUS, "C3PO: error");
    await code.see(TOAST, /needs Python 3\.14.*SyntaxError/s);
    await nextServer(() => configure({ "c3po.serverPath": "../my tools/server" }));
    assert.equal(started("old").length, 1);
    assert.equal(await code.page.locator(TOAST).count(), 1);
  });

  await code.step("a server that never answers does not hold up the next", async () => {
    configure({ "c3po.serverPath": spy("mute-server", "mute", "exec sleep 600") });
    await until("the mute server", () => running("mute").length);
    await nextServer(() => configure({ "c3po.serverPath": SERVER }));
    assert.deepEqual(running("mute"), []);
  });

  await code.step("an environment with an older wheel is updated before it is used", async () => {
    const venv = "data/User/globalStorage/c3po.c3po/venv";
    spy(`${venv}/bin/python`, "pip", "exit 0");
    spy(`${venv}/bin/c3po-server`, "own", `exec '${SERVER}' "$@"`);
    const stamp = write(`${venv}/c3po.json`, JSON.stringify({ build: "cpu", wheel: "older" }));
    configure({});
    await until("the update", () => !readFileSync(stamp, "utf8").includes("older"));
    await until("its server", () => running("own").length);
    await code.see(STATUS, READY);
    assert.ok(started("pip").length);
  });

  await code.step("after a crash it starts again, but not after two", async () => {
    await nextServer(() => process.kill(running("server")[0], "SIGKILL"));
    process.kill(running("server")[0], "SIGKILL");
    await code.see(TOAST, "crashed twice");
    await nextServer(() => code.command("C3PO: Restart the Server"));
    await code.hover("set total", "total = 1");
    await code.clear();
  });
}
