import assert from "node:assert/strict";
import { chmodSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";

import { onPath } from "../src/paths";
import { plain } from "../src/problem";
import { run } from "../src/processes";
import { locateServer } from "../src/server/locate";
import { Environment } from "../src/setup/environment";
import { PYTHON, sandbox, script } from "./helpers";

const locate = (folder: string, value: string, base?: string) =>
  locateServer({ name: "c3po.serverPath", value, base }, new Environment(folder, "unused.whl"));

test("the server is sought in the setting, then the extension's environment, then PATH", (t) => {
  const folder = sandbox(t);
  process.env.PATH = join(folder, "bin");
  assert.equal(locate(folder, ""), undefined);
  const global = script(join(folder, "bin/c3po-server"));
  assert.deepEqual(locate(folder, ""), { command: global, source: "PATH" });

  const own = script(join(folder, "venv/bin/c3po-server"));
  script(join(folder, "venv/bin/python"));
  assert.equal(locate(folder, "")?.command, global, "a half-made environment does not count");
  writeFileSync(join(folder, "venv/c3po.json"), '{"build": "cpu", "wheel": ""}');
  assert.deepEqual(locate(folder, ""), { command: own, source: "the extension's environment" });

  assert.deepEqual(locate(folder, global), { command: global, source: "c3po.serverPath" });
});

test("a setting may hold ~, spaces, a relative path or a bare name", (t) => {
  const folder = sandbox(t);
  const server = script(join(folder, "my tools/server"));
  Object.assign(process.env, { HOME: folder, PATH: join(folder, "my tools") });
  assert.equal(locate(folder, "~/my tools/server")?.command, server);
  assert.equal(locate(folder, "my tools/server", folder)?.command, server);
  assert.equal(locate(folder, "../my tools/server", join(folder, "project"))?.command, server);
  assert.equal(locate(folder, "server")?.command, server);
});

test("without a trusted folder, nothing relative is run", (t) => {
  const folder = sandbox(t);
  const server = script(join(folder, "c3po-server"));
  assert.throws(() => locate(folder, relative(".", server)), /needs a trusted workspace folder/);
  process.env.PATH = `:${relative(".", folder)}`;
  assert.deepEqual(onPath("c3po-server"), []);
});

test("a wrong setting is an error that names it, even with a server on PATH", (t) => {
  const folder = sandbox(t);
  process.env.PATH = folder;
  script(join(folder, "c3po-server"));
  chmodSync(script(join(folder, "text")), 0o644);
  for (const value of [join(folder, "absent"), join(folder, "text"), folder, "absent"]) {
    assert.throws(() => locate(folder, value), { setting: "c3po.serverPath", message: /which is not a program/ });
  }
});

test("neither the current folder, PYTHONPATH nor PYTHONHOME shadows an import", async (t) => {
  const folder = sandbox(t);
  writeFileSync(join(folder, "numbers.py"), "raise SystemExit('shadowed')");
  Object.assign(process.env, { PYTHONPATH: folder, PYTHONHOME: folder });
  const start = process.cwd();
  process.chdir(folder);
  const output = run(PYTHON, ["-c", "import numbers; print(numbers.Real.__name__)"]);
  process.chdir(start);
  assert.equal(await output, "Real");
});

test("no shell reads a program's arguments", async (t) => {
  const program = script(join(sandbox(t), "it's $HOME"), 'echo "$1"');
  assert.equal(await run(program, ["`echo a`; $(echo b) *"]), "`echo a`; $(echo b) *");
});

test("a link in the user's text stays text in a notification", () => {
  const shown = plain("see [this](command:c3po.showLog) and a[i]");
  assert.ok(!shown.includes("]("));
  assert.equal(shown.replaceAll("\u200b", ""), "see [this](command:c3po.showLog) and a[i]");
});
