// A Windows 10 drive with the Windows builds of Node, npm, Python and uv, made once for each machine.

import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { succeeds } from "../../support/sandbox.ts";
import { installOnce } from "../support.ts";
import { startWine } from "./wine.ts";

// Node 22 aborts in Wine's hidden consoles. Python 3.11 reads .pth files in the ANSI code page.
const VERSIONS = { node: "nodejs=20", python: "python=3.11", uv: "uv==0.14.0" };
/** Wine has its own C runtime. */
const NOT_COPIED = /^(api-ms-.*|ucrtbase\.dll|.*\.pdb)$/;

export const FOLDERS = { node: "C:\\Program Files\\nodejs", python: "C:\\Python311", uv: "C:\\uv" };

/** Where a path on drive C lies in a prefix. */
export const onDrive = (prefix, path) =>
  join(prefix, "drive_c", ...path.replace(/^C:/i, "").split(/[\\/]/));

export async function installPrefix(programs) {
  const key = `windows-${Object.values(VERSIONS).join("-")}`;
  const root = await installOnce(key, async (folder, box) => {
    const prefix = join(folder, "prefix");
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(prefix);
    const session = await startWine(programs, prefix, folder);
    try {
      await succeeds(session.run(["wineboot", "--init"]));
    } finally {
      await session.stop();
    }
    await addNode(onDrive(prefix, FOLDERS.node), box);
    await addPython(onDrive(prefix, FOLDERS.python), box);
    await addUv(onDrive(prefix, FOLDERS.uv), box);
  });
  return join(root, "prefix");
}

async function fromCondaForge(spec, box) {
  const folder = box.path(spec.split("=")[0]);
  const args = ["create", "--yes", "--platform", "win-64", "-c", "conda-forge", "-p", folder, spec];
  const env = { MAMBA_ROOT_PREFIX: box.path("mamba"), CURL_CA_BUNDLE: process.env.CURL_CA_BUNDLE };
  await succeeds(box.exec("micromamba", args, { env }));
  return folder;
}

async function addNode(target, box) {
  cpSync(await fromCondaForge(VERSIONS.node, box), target, { recursive: true });
  // Node's installer puts global packages there.
  writeFileSync(join(target, "node_modules/npm/npmrc"), `prefix=\${APPDATA}\\npm\n`);
  // Wine's cmd.exe prints the comment that these begin with.
  for (const shim of ["npm.cmd", "npx.cmd"].map((name) => join(target, name)))
    writeFileSync(shim, readFileSync(shim, "utf8").replace(/^::.*\r?\n/, ""));
}

async function addPython(target, box) {
  const source = await fromCondaForge(VERSIONS.python, box);
  const linuxOnly = [join(source, "lib"), join(source, "bin")];
  const filter = (path) => !linuxOnly.includes(path) && !NOT_COPIED.test(basename(path));
  cpSync(source, target, { recursive: true, filter });
}

async function addUv(target, box) {
  const forWindows = ["--platform", "win_amd64", "--only-binary", ":all:"];
  await succeeds(
    box.exec("python3", ["-m", "pip", "install", ...forWindows, "--target", "uv", VERSIONS.uv]),
  );
  cpSync(box.path("uv/bin"), target, { recursive: true });
}
