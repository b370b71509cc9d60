import { EventEmitter, type LogOutputChannel } from "vscode";
import { DidChangeConfigurationNotification } from "vscode-languageclient/node";

import { report } from "../notify";
import { messageOf, Problem } from "../problem";
import { isEnabled, pathSetting, serverSettings } from "../settings";
import type { Installer } from "../setup/installer";
import { Connection } from "./connection";
import { locateServer } from "./locate";
import type { Status } from "./protocol";

export type ServerStatus = Status | { state: "missing" | "installing"; message: string };

const STEADY = 5 * 60_000; // milliseconds after a crash in which a second one is final

/** The settings that a running server cannot take up. */
const launchSettings = () => JSON.stringify([isEnabled(), pathSetting("serverPath")]);

/** Keeps at most one server running, and knows how it is. */
export class Server {
  status: ServerStatus = { state: "loading", message: "Starting" };
  private readonly changes = new EventEmitter<ServerStatus>();
  readonly onDidChange = this.changes.event;
  private connection?: Connection;
  private queue = Promise.resolve();
  private launchedWith = "";
  private lastCrash = -Infinity;

  constructor(
    private readonly installer: Installer,
    private readonly log: LogOutputChannel,
  ) {}

  /** Restarts run one at a time. `between` runs while no server does. */
  restart(between?: () => Promise<void>): Promise<void> {
    this.queue = this.queue
      .then(() => this.stop())
      .then(between)
      .then(() => this.start())
      .catch((error: unknown) => {
        this.fail(error);
      });
    return this.queue;
  }

  async install(): Promise<void> {
    const plan = await this.installer.offer();
    if (!plan) return;
    await this.restart(async () => {
      this.set({ state: "installing", message: "Installing the server" });
      await this.installer.install(plan);
    });
  }

  async applySettings(): Promise<void> {
    await this.queue;
    if (this.launchedWith !== launchSettings()) return this.restart();
    if (!this.connection) return this.status.state === "error" ? this.restart() : undefined;
    const client = await this.client();
    await client.sendNotification(DidChangeConfigurationNotification.type, { settings: { c3po: serverSettings() } });
  }

  async client(): Promise<Connection> {
    await this.queue;
    const { connection, status } = this;
    if (!connection) throw new Problem(status.message, isEnabled() ? undefined : "c3po.enabled");
    await connection.started;
    return connection;
  }

  async stop(): Promise<void> {
    const { connection } = this;
    this.connection = undefined;
    await connection?.close();
  }

  private async start(): Promise<void> {
    this.launchedWith = launchSettings();
    if (!isEnabled()) {
      this.set({ state: "off", message: "C3PO is switched off by the setting c3po.enabled." });
      return;
    }
    const found = locateServer(pathSetting("serverPath"), this.installer.environment);
    if (!found) {
      this.set({ state: "missing", message: "The server is not installed. Run “C3PO: Install the Server”." });
      if (this.installer.isFirstOffer()) this.install().catch(report);
      return;
    }
    if (found.source === "the extension's environment" && this.installer.environment.isOutdated) {
      this.set({ state: "installing", message: "Updating the server" });
      await this.installer.update();
    }
    this.log.info(`Starting ${found.command}, found through ${found.source}`);
    this.set({ state: "loading", message: "Starting" });
    this.connect(found.command);
  }

  /** This does not wait for an answer, so a program that never gives one cannot hold up the next restart. */
  private connect(command: string): void {
    const connection: Connection = new Connection(command, this.log, (status) => {
      if (this.connection === connection) this.set(status);
    });
    this.connection = connection;
    let hasStarted = false;
    connection.started.then(
      () => (hasStarted = true),
      () => undefined, // the end of the process says why
    );
    void connection.ended.then((reason) => {
      if (this.connection !== connection) return;
      this.connection = undefined;
      if (hasStarted && Date.now() - this.lastCrash > STEADY) {
        this.lastCrash = Date.now();
        this.log.warn(`The server ${reason}. Starting it again`);
        void this.restart();
      } else if (hasStarted) {
        this.fail(new Error(`The server crashed twice. Run “C3PO: Restart the Server” to go on. It ${reason}`));
      } else {
        const advice = "It needs Python 3.14: run “C3PO: Install the Server”, or mend c3po.serverPath.";
        this.fail(new Error(`The server did not start. ${advice} ${command} ${reason}`));
      }
    });
  }

  private fail(error: unknown): void {
    this.set({ state: "error", message: messageOf(error) });
    report(error);
  }

  private set(status: ServerStatus): void {
    this.log.info(`Status: ${status.state}. ${status.message}`);
    this.status = status;
    this.changes.fire(status);
  }
}
