import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type ExtensionContext, type LogOutputChannel, window } from "vscode";

import { type Buttons, notify } from "../notify";
import { messageOf, Problem } from "../problem";
import { withProgress } from "../progress";
import { pathSetting } from "../settings";
import { Environment, type Steps } from "./environment";
import { findPython } from "./python";
import { bestBuild, type Build, pytorch } from "./pytorch";

interface Plan {
  python: string;
  build: Build;
}

const OFFERED = "installOffered";

/** What the user sees of the installation: the offer, and its progress. */
export class Installer {
  readonly environment: Environment;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {
    const folder = context.asAbsolutePath("dist/wheel");
    this.environment = new Environment(context.globalStorageUri.fsPath, join(folder, readdirSync(folder)[0]));
  }

  /** Advice that nobody asked for appears once. After that, the status item offers it. */
  isFirstOffer(): boolean {
    const isFirst = !this.context.globalState.get(OFFERED);
    void this.context.globalState.update(OFFERED, true);
    return isFirst;
  }

  async offer(): Promise<Plan | undefined> {
    const [python, best] = await Promise.all([findPython(pathSetting("pythonPath")), bestBuild()]);
    const { name, download } = pytorch(best);
    const choice = await window.showInformationMessage<{ title: string; build?: Build }>(
      `C3PO translates with a server that runs on your machine. Install it into the extension's own folder? ` +
        `That downloads about ${download}, with PyTorch's ${name} build.`,
      { title: "Install", build: best },
      ...(best === "cuda" ? [{ title: `CPU Only (${pytorch("cpu").download})`, build: "cpu" as const }] : []),
      { title: "Not Now" },
    );
    return choice?.build && { python, build: choice.build };
  }

  async install({ python, build }: Plan): Promise<void> {
    this.log.info(`Installing the server with ${python} and ${pytorch(build).requirement}`);
    if (!(await this.show("Installing", (steps) => this.environment.create(python, build, steps)))) return;
    if (pathSetting("serverPath").value) {
      const buttons: Buttons = { "Open Setting": ["workbench.action.openSettings", "c3po.serverPath"] };
      notify("warning", "The server is installed, but c3po.serverPath comes first. Clear it to use this one.", buttons);
      return;
    }
    notify("info", "The server is installed.", { "Get Started": ["c3po.getStarted"] });
  }

  async update(): Promise<void> {
    if (await this.show("Updating", (steps) => this.environment.update(steps))) return;
    throw new Problem("The server's update was cancelled. Run “C3PO: Restart the Server” to finish it.");
  }

  private show(title: string, work: (steps: Steps) => Promise<void>): Promise<true | undefined> {
    return withProgress(`${title} the server`, async ({ signal, report }) => {
      const onLine = (line: string) => {
        this.log.info(line);
        const file = /^\s*Downloading (?:\S*\/)?(\w+)-\S+\.whl (\(.+\))/.exec(line);
        if (file) report(`downloading ${file[1]} ${file[2]}`);
        if (line.startsWith("Installing collected")) report("unpacking");
      };
      await work({ signal, onLine, onStep: report }).catch((error: unknown) => {
        throw new Error(`${title} the server failed. ${messageOf(error)}`);
      });
      return true as const;
    });
  }
}
