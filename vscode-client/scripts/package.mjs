// Builds c3po.vsix: the bundled client, the server's wheel, and the pictures of the walkthrough.
import { createVSIX } from "@vscode/vsce";
import { buildSync } from "esbuild";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
const python = process.env.PYTHON ?? (process.platform === "win32" ? "py" : "python3");
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "dist/wheel", ".."], {
  stdio: "inherit",
});
cpSync("../examples/primes.pseudo", "dist/example.pseudo");
cpSync("../LICENSE", "dist/LICENSE.txt");
for (const [, name] of readFileSync("package.json", "utf8").matchAll(/"dist\/images\/(.+?)"/g)) {
  cpSync(`../docs/images/${name}`, `dist/images/${name}`);
}

// An extension's page loads pictures only from the web, so there the README goes without. The walkthrough has them.
writeFileSync("dist/README.md", readFileSync("README.md", "utf8").replace(/^!\[.*\n+/gm, ""));

await createVSIX({
  packagePath: "c3po.vsix",
  readmePath: "dist/README.md",
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
