// Real venv and pip, on tiny stand-ins for the wheels. The user's "index" is a folder, and no other is allowed.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";

import { run } from "../src/processes";
import { Environment } from "../src/setup/environment";
import { withLock } from "../src/setup/lock";
import { pytorch } from "../src/setup/pytorch";
import { PYTHON, sandbox } from "./helpers";

const ZIP = `import json, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as wheel:
    for name, text in json.loads(sys.argv[2]).items(): wheel.writestr(name, text)`;
const [, BUILD] = pytorch("cpu").requirement.split("==");

function wheel(folder: string, name: string, version: string, code = ""): string {
  const [path, info] = [join(folder, `${name}-${version}-py3-none-any.whl`), `${name}-${version}.dist-info`];
  const files = {
    [`${name}.py`]: code,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n${code && "Requires-Dist: torch"}`,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/entry_points.txt`]: code && `[console_scripts]\nc3po-server = ${name}:main\n`,
    [`${info}/RECORD`]: "",
  };
  execFileSync(PYTHON, ["-c", ZIP, path, JSON.stringify(files)]);
  return path;
}

const server = (folder: string, says: string) =>
  wheel(folder, "c3po_lsp", "1", `from importlib.metadata import version\ndef main(): print("${says}", version("torch"))`);

function setUp(t: TestContext) {
  const folder = sandbox(t);
  const index = join(folder, "index");
  mkdirSync(index);
  const links = `file://${encodeURI(index)}`;
  Object.assign(process.env, { PIP_CONFIG_FILE: "/dev/null", PIP_NO_INDEX: "1", PIP_FIND_LINKS: links, PIP_USER: "1" });
  wheel(index, "torch", "99"); // what plain `torch` would bring
  return { folder, index, environment: new Environment(join(folder, "storage"), server(folder, "old")) };
}

test("it installs from the user's index, and again when the extension's wheel changes", async (t) => {
  const { folder, index, environment } = setUp(t);
  wheel(index, "torch", BUILD);
  await environment.create(PYTHON, "cpu", {});
  assert.equal(await run(environment.server, []), `old ${BUILD}`);
  assert.equal(environment.isOutdated, false);

  server(folder, "new"); // the same version
  assert.equal(environment.isOutdated, true);
  const steps: string[] = [];
  const twoWindows = [0, 1].map(() => environment.update({ onStep: (name) => steps.push(name) }));
  await Promise.all(twoWindows);
  assert.equal(await run(environment.server, []), `new ${BUILD}`);
  assert.equal(steps.filter((name) => name === "PyTorch").length, 1);
  assert.equal(environment.isOutdated, false);
});

test("with no CPU build to be had, it takes no other, says why and leaves nothing", async (t) => {
  const { folder, environment } = setUp(t);
  await assert.rejects(environment.create(PYTHON, "cpu", {}), /No matching distribution found for torch==/);
  assert.equal(environment.installed, undefined);
  assert.equal(existsSync(join(folder, "storage/venv")), false);
});

test("a cancelled installation does not count", async (t) => {
  const { environment } = setUp(t);
  const stop = new AbortController();
  const steps = { signal: stop.signal, onStep: () => setTimeout(() => stop.abort(), 20) };
  await assert.rejects(environment.create(PYTHON, "cpu", steps), { name: "AbortError" });
  assert.equal(environment.installed, undefined);
});

test("the lock of a window that died is taken over", async (t) => {
  const file = join(sandbox(t), "lock");
  writeFileSync(file, String(spawnSync("true").pid));
  await withLock(file, AbortSignal.timeout(30_000), async () => undefined);
  assert.equal(existsSync(file), false);
});
