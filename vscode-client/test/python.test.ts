import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { findPython } from "../src/setup/python";
import { bestBuild, pytorch } from "../src/setup/pytorch";
import { PYTHON, sandbox, script } from "./helpers";

const find = (value = "") => findPython({ name: "c3po.pythonPath", value });

test("a missing or old Python gives one message that says what to do", async (t) => {
  const folder = (process.env.PATH = sandbox(t));
  await assert.rejects(find(), /needs Python 3\.14, and there is no Python on PATH\. Install/);
  script(join(folder, "python"), "echo 2.17");
  await assert.rejects(find(), /python is Python 2\.17\. Install a suitable one, or name one in c3po\.pythonPath/);
  script(join(folder, "python3"), "echo 3.9");
  await assert.rejects(find(), /python3 is Python 3\.9/);
  script(join(folder, "python3"), "exit 9");
  await assert.rejects(find(), /python3 does not run/);
  script(join(folder, "python3"), 'case "$2" in *ensurepip*) exit 1;; esac; echo 3.14');
  await assert.rejects(find(), /python3-venv/);
});

test("another Python on PATH is passed over, but not one that the setting names", async (t) => {
  const folder = sandbox(t);
  Object.assign(process.env, { PATH: folder, HOME: folder });
  script(join(folder, "python3"), "echo 3.15");
  const good = script(join(folder, "python3.14"), `exec "${PYTHON}" "$@"`);
  assert.equal(await find(), good);
  assert.equal(await find("~/python3.14"), good);
  await assert.rejects(find("~/python3"), /is Python 3\.15/);
});

test("the CUDA build is chosen only where the driver lists a GPU", async (t) => {
  const folder = (process.env.PATH = sandbox(t));
  assert.equal(await bestBuild(), "cpu");
  script(join(folder, "nvidia-smi"), "echo No devices were found; exit 6");
  assert.equal(await bestBuild(), "cpu");
  script(join(folder, "nvidia-smi"), "echo 'GPU 0: NVIDIA T4 (UUID: GPU-0)'");
  assert.equal(await bestBuild(), "cuda");
});

test("each platform asks for its build by name, in the version that the project tests", () => {
  const tested = /torch==\S+/.exec(readFileSync("../scripts/setup", "utf8"))![0];
  const asked = (["linux", "win32"] as const).flatMap((platform) =>
    (["cpu", "cuda"] as const).map((build) => pytorch(build, platform).requirement),
  );
  assert.deepEqual(asked, [`${tested}+cpu`, tested, tested, `${tested}+cu130`]);
  assert.deepEqual([pytorch("cpu", "darwin").requirement, pytorch("cpu", "darwin").index], [tested, undefined]);
});
