// The first run, from nothing: it installs the real server, which downloads about 350 MB. CI does not run it.
// With CUDA=1 it plays a machine with a GPU, and so downloads about 3 GB.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { configure, home, withEditor, write } from "./editor.mjs";
import { STATUS, TOAST } from "./workbench.mjs";

const READY = /C3PO: (CPU|CUDA)/;
const TOASTS = ".notifications-toasts .notification-toast";
const isCuda = Boolean(process.env.CUDA);
write("bin/nvidia-smi", `#!/bin/sh\n${isCuda ? "echo 'GPU 0: any'" : "exit 1"}\n`);
const folders = process.env.PATH.split(delimiter).filter((folder) => !existsSync(join(folder, "c3po-server")));
const PATH = [join(home, "bin"), ...folders].join(delimiter);
configure({ "c3po.pythonPath": write("old python", "#!/bin/sh\necho 3.9\n") });

await withEditor({ files: { "sketch.pseudo": "read n\nprint n\n" }, env: { PATH } }, async (code) => {
  await code.step("an old Python gives one message", async () => {
    await code.open("sketch.pseudo");
    await code.see(TOAST, /needs Python 3\.14, and .* is Python 3\.9/);
    await code.see(STATUS, "C3PO: install");
    assert.equal(await code.page.locator(TOAST).count(), 1);
    configure({});
    await code.clear();
  });

  await code.step("one click installs the server", async () => {
    await code.open("sketch.pseudo");
    await code.page.locator(STATUS).click();
    await code.see(TOAST, isCuda ? "about 3 GB" : "about 350 MB");
    await code.screenshot("install.png", TOASTS, TOASTS, 0);
    await code.button("Install");
    await code.see(TOAST, "Installing the server: PyTorch");
    await code.see(STATUS, READY, 1800);
    await code.hover("print n", "cout << n");
  });
});
