// Starts a real VS Code (code-server, on loopback) with the extension installed, and opens it in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

import { until, Workbench } from "./workbench.mjs";

const VSIX = fileURLToPath(new URL("../c3po.vsix", import.meta.url));
const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "files.autoSave": "off",
  "breadcrumbs.enabled": false,
  "editor.editContext": false,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.cursorBlinking": "solid",
  "editor.padding.top": 8,
  "editor.hover.above": false,
  "editor.fontFamily": "DejaVu Sans Mono, monospace",
  "terminal.integrated.gpuAcceleration": "off", // so that its text is in the page
};

/** A new folder for all that a run writes. It goes when the run ends. */
export const home = realpathSync(mkdtempSync(join(tmpdir(), "c3po-e2e-")));
let editor;
process.once("SIGINT", () => process.exit(130));
process.once("SIGTERM", () => process.exit(143));
process.once("exit", () => {
  if (editor?.exitCode === null) process.kill(-editor.pid, "SIGKILL"); // its whole group: the server too
  rmSync(home, { recursive: true, force: true, maxRetries: 10 });
});

export function write(path, text) {
  const file = resolve(home, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  return file;
}

/** The settings of the machine, which VS Code reads again when they change. */
export const configure = (settings) => write("data/Machine/settings.json", JSON.stringify(settings));

export function find(variable, name) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const found = (process.env[variable] ? [process.env[variable]] : onPath).find(existsSync);
  if (!found) throw new Error(`${name} was not found: put it on PATH, or set ${variable}`);
  return resolve(found);
}

/** conda-forge's launcher joins its arguments into one, so there the entry point is run directly. */
function codeServerCommand() {
  const launcher = realpathSync(find("CODE_SERVER", "code-server"));
  const entry = join(launcher, "../../share/code-server/out/node/entry.js");
  return existsSync(entry) ? [join(launcher, "../node"), entry] : [launcher];
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Run `drive(workbench)` on a workspace of the given files. The workspace starts untrusted. */
export async function withEditor({ files, env: extra }, drive) {
  const [program, ...entry] = codeServerCommand();
  const executablePath = find("CHROMIUM", "chromium");
  const workspace = join(home, "demo");
  write("data/User/settings.json", JSON.stringify(SETTINGS));
  for (const [name, text] of Object.entries(files)) write(join(workspace, name), text);

  // VSCODE_CLI keeps a login shell from replacing PATH.
  const env = { ...process.env, VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: home, TMPDIR: home, ...extra };
  const folders = { "user-data-dir": "data", "extensions-dir": "extensions", config: "config.yaml" };
  const common = [...entry, ...Object.entries(folders).flatMap(([flag, name]) => [`--${flag}`, join(home, name)])];
  execFileSync(program, [...common, "--install-extension", VSIX], { env });
  const address = `127.0.0.1:${await freePort()}`;
  const disabled = ["telemetry", "update-check", "getting-started-override", "proxy"];
  const flags = ["--auth", "none", "--bind-addr", address, ...disabled.map((name) => `--disable-${name}`)];
  editor = spawn(program, [...common, ...flags], { env, cwd: workspace, detached: true, stdio: "ignore" });
  editor.unref();

  await until("code-server", () => fetch(`http://${address}/healthz`).then((reply) => reply.ok, () => false));
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"];
  const browser = await chromium.launch({ executablePath, args });
  const images = process.argv[2];
  const page = await browser.newPage({ viewport: { width: 1400, height: 700 }, deviceScaleFactor: images ? 2 : 1 });
  page.setDefaultTimeout(60_000);
  try {
    await page.goto(`http://${address}/?folder=${encodeURIComponent(workspace)}`);
    await drive(new Workbench(page, workspace, images));
  } catch (error) {
    const path = join(tmpdir(), "c3po-e2e-failure.png");
    await page.screenshot({ path });
    console.error(`The editor at the failure: ${path}`);
    throw error;
  } finally {
    await browser.close();
  }
}
