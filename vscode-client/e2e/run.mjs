// Drives the packaged extension in a real VS Code. With a folder as argument, it saves screenshots there.
import { join } from "node:path";

import { configure, home, withEditor } from "./editor.mjs";
import * as folderless from "./scenarios/folderless.mjs";
import * as inPlace from "./scenarios/in-place.mjs";
import * as lifetime from "./scenarios/lifetime.mjs";
import * as programs from "./scenarios/programs.mjs";
import * as untrusted from "./scenarios/untrusted.mjs";
import { PATH, SERVER } from "./spies.mjs";

// The first grants trust, and the last closes the folder.
const SCENARIOS = [untrusted, inPlace, programs, lifetime, folderless];

// Throughout, the editor runs in a folder that would shadow Python's own modules, and has it on PYTHONPATH too.
const SHADOW = "raise SystemExit('shadowed')\n";
const files = Object.assign({ "numbers.py": SHADOW, "argparse.py": SHADOW }, ...SCENARIOS.map((each) => each.FILES));
configure({ "c3po.serverPath": SERVER });

await withEditor({ files, env: { PATH, PYTHONPATH: join(home, "demo") } }, async (code) => {
  for (const scenario of SCENARIOS) await scenario.drive(code);
});
