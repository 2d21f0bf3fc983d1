import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import lockfile from "proper-lockfile";
import { inject } from "vitest";
import { sandbox, succeeds } from "../support/sandbox.ts";

const WINDOWS = process.platform === "win32";

/** Runs `install` once for each machine, in a cache folder, however many test files ask. */
export async function installOnce(key, install) {
  const folder = join(inject("run").caches, "tools", key.replace(/[^\w.]+/g, "-"));
  mkdirSync(folder, { recursive: true });
  const release = await lockfile.lock(folder, {
    stale: 60_000,
    retries: { retries: 900, maxTimeout: 1000 },
  });
  try {
    if (!existsSync(join(folder, ".installed"))) {
      await install(folder, sandbox());
      writeFileSync(join(folder, ".installed"), "");
    }
  } finally {
    await release();
  }
  return folder;
}

/** Installs an outside tool from npm, such as `bun@1.5.0`, and gives its `.bin` folder. */
export async function npmTool(spec) {
  const folder = await installOnce(spec, async (cwd, box) => {
    writeFileSync(join(cwd, "package.json"), "{}");
    await succeeds(box.exec("npm", ["install", spec], { cwd }));
  });
  return join(folder, "node_modules", ".bin");
}

/** Installs an outside tool from PyPI, such as `uv==0.14.0`, and gives the folder with only it. */
export async function pythonTool(spec) {
  const folder = await installOnce(spec, (target, box) =>
    succeeds(
      box.exec(WINDOWS ? "python" : "python3", ["-m", "pip", "install", "--target", target, spec]),
    ),
  );
  return join(folder, "bin");
}

/** Installs a program from conda-forge, such as `powershell=7.6`, and gives its `bin` folder. */
export async function condaTool(spec) {
  const folder = await installOnce(spec, (target, box) =>
    succeeds(
      box.exec("micromamba", [
        "create",
        "-y",
        "-p",
        join(target, "env"),
        "-c",
        "conda-forge",
        spec,
      ]),
    ),
  );
  return join(folder, "env", "bin");
}

export const uv = () => pythonTool("uv==0.14.0");
export const PNPM = "pnpm@12.31.0";
export const npm12 = () => npmTool("npm@12.2.3");
export const node26 = () => npmTool("node@26.15.1");
export const node24 = () => npmTool("node@24.24.0");

/** Variables that put these folders first on the PATH. */
export const withPath = (...folders) => ({ PATH: [...folders, process.env.PATH].join(delimiter) });
