import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";

import { EXE } from "../paths";
import { run, type Watch } from "../processes";
import { withLock } from "./lock";
import { type Build, pytorch } from "./pytorch";

export interface Steps extends Watch {
  onStep?: (name: string, percentage: number) => void;
}

/** Written last, so an installation that was cut short does not count. */
interface Stamp {
  build: Build;
  wheel: string; // its hash, as two wheels can share a version
}

/** The extension's own virtual environment. pip keeps the user's configuration, and with it their index. */
export class Environment {
  readonly server: string;
  private readonly python: string;
  private readonly root: string;
  private readonly stamp: string;

  constructor(
    private readonly storage: string,
    private readonly wheel: string,
  ) {
    this.root = join(storage, "venv");
    const programs = join(this.root, process.platform === "win32" ? "Scripts" : "bin");
    this.server = join(programs, `c3po-server${EXE}`);
    this.python = join(programs, `python${EXE}`);
    this.stamp = join(this.root, "c3po.json");
  }

  /** Undefined too if the Python that the environment links to has gone. */
  get installed(): Stamp | undefined {
    try {
      return existsSync(this.python) ? (JSON.parse(readFileSync(this.stamp, "utf8")) as Stamp) : undefined;
    } catch {
      return undefined;
    }
  }

  get isOutdated(): boolean {
    return this.installed?.wheel !== this.hash();
  }

  create(python: string, build: Build, steps: Steps): Promise<void> {
    return this.locked(steps, async () => {
      rmSync(this.stamp, { force: true });
      try {
        steps.onStep?.("a Python environment", 2);
        await run(python, ["-m", "venv", "--clear", this.root], steps);
        await this.fill(build, steps);
      } catch (error) {
        await rm(this.root, { recursive: true, force: true, maxRetries: 5 }); // it can be gigabytes
        throw error;
      }
    });
  }

  /** Put the wheel in place of an older one. Only the dependencies that changed are downloaded. */
  update(steps: Steps): Promise<void> {
    return this.locked(steps, async () => {
      const { installed } = this;
      if (installed && this.isOutdated) await this.fill(installed.build, steps);
    });
  }

  private async fill(build: Build, steps: Steps): Promise<void> {
    const flags = ["--no-input", "--no-user", "--no-compile", "--prefer-binary", "--disable-pip-version-check"];
    const pip = (...args: string[]) => run(this.python, ["-m", "pip", "install", ...flags, ...args], steps);
    const { requirement, index } = pytorch(build);

    steps.onStep?.("PyTorch", 10);
    await pip("--no-deps", requirement).catch((error: unknown) => {
      if (!index || steps.signal?.aborted) throw error;
      return pip("--no-deps", requirement, "--index-url", index); // the user's index lacks this build
    });
    steps.onStep?.("C3PO and its libraries", 55);
    await pip("--no-deps", "--force-reinstall", this.wheel);
    await pip(requirement, this.wheel);
    steps.onStep?.("a last check", 95);
    await run(this.server, ["--version"], steps);
    writeFileSync(this.stamp, JSON.stringify({ build, wheel: this.hash() } satisfies Stamp));
  }

  private locked(steps: Steps, work: () => Promise<void>): Promise<void> {
    mkdirSync(this.storage, { recursive: true });
    return withLock(join(this.storage, "install.lock"), steps.signal, work);
  }

  private hash(): string {
    return createHash("sha256").update(readFileSync(this.wheel)).digest("hex");
  }
}
