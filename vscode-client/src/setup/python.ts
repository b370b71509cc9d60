import { configuredProgram, onPath, type PathSetting } from "../paths";
import { Problem } from "../problem";
import { run } from "../processes";

const NEEDED = "3.14"; // ONNX Runtime and the pinned PyTorch have no build for a later one
const NAMES = ["python3", "python", "py", `python${NEEDED}`];
const VERSION = "import sys; print('%d.%d' % sys.version_info[:2])"; // Python 2 understands this too

/** The Python that the setting names, or else the first on PATH that can make the server's environment. */
export async function findPython(setting: PathSetting): Promise<string> {
  const faults: string[] = [];
  for (const python of setting.value ? [configuredProgram(setting)] : onPath(...NAMES)) {
    const fault = await faultOf(python);
    if (!fault) return python;
    faults.push(`${python} ${fault}`);
  }
  throw new Problem(
    `C3PO needs Python ${NEEDED}, and ${faults.at(0) ?? "there is no Python on PATH"}. ` +
      `Install a suitable one, or name one in ${setting.name}. Then run “C3PO: Install the Server”.`,
    setting.name,
  );
}

async function faultOf(python: string): Promise<string | undefined> {
  const ask = (code: string) => run(python, ["-c", code], { signal: AbortSignal.timeout(30_000) }).catch(() => null);
  const version = /^\d+\.\d+$/m.exec((await ask(VERSION)) ?? "");
  if (!version) return "does not run";
  if (version[0] !== NEEDED) return `is Python ${version[0]}`;
  const hasVenv = (await ask("import ensurepip, venv")) !== null;
  return hasVenv ? undefined : "lacks the module venv (the package python3-venv on Debian and Ubuntu)";
}
