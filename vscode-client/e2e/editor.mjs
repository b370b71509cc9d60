// Starts a real VS Code (code-server, on loopback) with the extension installed, and opens it in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.cursorBlinking": "solid",
  "editor.padding.top": 8,
  "editor.hover.above": false,
  "editor.fontFamily": "DejaVu Sans Mono, monospace",
};

function find(variable, name) {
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

/** Wait until `check` gives something truthy, and return it. */
export async function until(what, check, seconds = 60) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(200)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

/** Run `drive(page, workspace)` on a workspace of the given files, and leave nothing behind. */
export async function withEditor(vsix, files, drive) {
  const [program, ...entry] = codeServerCommand();
  const executablePath = find("CHROMIUM", "chromium");
  const settings = { User: SETTINGS, Machine: { "c3po.serverPath": find("C3PO_SERVER", "c3po-server") } };
  const home = mkdtempSync(join(tmpdir(), "c3po-e2e-"));
  const workspace = join(home, "demo");
  mkdirSync(workspace);
  for (const [scope, values] of Object.entries(settings)) {
    mkdirSync(join(home, "data", scope), { recursive: true });
    writeFileSync(join(home, "data", scope, "settings.json"), JSON.stringify(values));
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(workspace, name), text);

  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
  const common = [...entry, "--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  execFileSync(program, [...common, "--install-extension", vsix], { env });
  const address = `127.0.0.1:${await freePort()}`;
  const disabled = ["telemetry", "update-check", "workspace-trust", "getting-started-override", "proxy"];
  const flags = ["--auth", "none", "--bind-addr", address, ...disabled.map((name) => `--disable-${name}`)];
  const editor = spawn(program, [...common, ...flags], { env, detached: true, stdio: "ignore" });
  process.once("SIGINT", () => process.exit(130));
  process.once("SIGTERM", () => process.exit(143));
  process.once("exit", () => {
    process.kill(-editor.pid, "SIGKILL"); // its whole group: the extension host and the server too
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  editor.unref();

  await until("code-server", () => fetch(`http://${address}/healthz`).then((reply) => reply.ok, () => false));
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"];
  const browser = await chromium.launch({ executablePath, args });
  const page = await browser.newPage({ viewport: { width: 1400, height: 700 }, deviceScaleFactor: 2 });
  page.setDefaultTimeout(60_000);
  try {
    await page.goto(`http://${address}/?folder=${encodeURIComponent(workspace)}`);
    await drive(page, workspace);
  } catch (error) {
    const path = join(tmpdir(), "c3po-e2e-failure.png");
    await page.screenshot({ path });
    console.error(`The editor at the failure: ${path}`);
    throw error;
  } finally {
    await browser.close();
  }
}
