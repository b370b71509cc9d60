import { onPath } from "../paths";
import { run } from "../processes";

export type Build = "cpu" | "cuda";

export interface PyTorch {
  name: string;
  requirement: string;
  /** Where PyTorch publishes this build, if PyPI does not carry it. */
  index?: string;
  /** Of the whole installation. */
  download: string;
}

const VERSION = "2.13.0"; // the one that C3PO is tested with

/** PyPI's build for Linux is the CUDA one. Asking for `+cpu` by name means that it can never come in its place. */
export function pytorch(build: Build, platform = process.platform): PyTorch {
  const { name, tag, onPyPI, download } = {
    cpu: { name: "CPU", tag: "cpu", onPyPI: platform !== "linux", download: "350 MB" },
    cuda: { name: "CUDA", tag: "cu130", onPyPI: platform === "linux", download: "3 GB" },
  }[build];
  if (onPyPI) return { name, requirement: `torch==${VERSION}`, download };
  return { name, requirement: `torch==${VERSION}+${tag}`, index: `https://download.pytorch.org/whl/${tag}`, download };
}

/** The driver's tool can be there with no GPU behind it, so it is asked. */
export async function bestBuild(): Promise<Build> {
  const tool = onPath("nvidia-smi").at(0);
  const gpus = tool ? await run(tool, ["-L"], { signal: AbortSignal.timeout(30_000) }).catch(() => "") : "";
  return /^GPU \d/m.test(gpus) ? "cuda" : "cpu";
}
