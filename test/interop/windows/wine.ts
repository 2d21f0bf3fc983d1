// Wine 10, unpacked from Debian 13's packages. Debian 12's Wine 8 runs neither npm nor uv.

import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { succeeds } from "../../support/sandbox.ts";
import { installOnce } from "../support.ts";

const PACKAGES = ["wine", "wine64", "libwine", "libc6", "libunwind8", "libz-mingw-w64", "patchelf"];
const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";
const LIBRARIES = "usr/lib/x86_64-linux-gnu";
const PROGRAMS = { wine: "usr/lib/wine/wine64", server: "usr/lib/wine/wineserver64" };

/** The paths of Wine's loader and server. Nothing is installed on the system. */
export async function installWine() {
  const root = await installOnce("wine-10", async (folder, box) => {
    for (const file of await downloadPackages(box))
      await succeeds(box.exec("dpkg", ["--extract", file, folder]));
    await useOwnLibraries(folder, box);
    addZlib(folder);
    // Debian's build looks for its data one folder deeper when it is not under /usr.
    rmSync(join(folder, "usr/share/wine/wine"), { force: true });
    symlinkSync(".", join(folder, "usr/share/wine/wine"));
  });
  return { wine: join(root, PROGRAMS.wine), server: join(root, PROGRAMS.server) };
}

/** Starts the server of a prefix. It ends by itself after two idle minutes, should a run be killed. */
export async function startWine({ wine, server }, prefix, home) {
  // Wine passes every variable on to Windows programs, so it gets only its own.
  const env = {
    PATH: "/usr/bin:/bin",
    HOME: home,
    USER: "tester",
    LANG: "C.UTF-8",
    WINEPREFIX: prefix,
    WINELOADER: wine,
    WINESERVER: server,
    WINEDEBUG: "-all",
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
  };
  // Wine's services would keep a pipe open.
  const run = execa({ env, extendEnv: false, stdio: "ignore", reject: false });
  await succeeds(run(server, ["--persistent=120"]));
  return {
    run: (args, timeout) => run(wine, args, { timeout }),
    async stop() {
      await run(server, ["--kill"]);
      await run(server, ["--wait"]);
    },
  };
}

/** Uses this system's Debian mirror, with lists of its own. */
async function downloadPackages(box) {
  const query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
  const { stdout } = await succeeds(box.exec("apt-get", query));
  const mirror = stdout.split("\n").find((address) => address.endsWith("/debian/"));
  if (!mirror) throw new Error(`None of apt's sources is a Debian mirror:\n${stdout}`);
  mkdirSync(box.path("lists/partial"), { recursive: true });
  const options = Object.entries({
    "Dir::Etc::sourcelist": box.write(
      "sources.list",
      `deb [signed-by=${KEYRING}] ${mirror} trixie main\n`,
    ),
    "Dir::Etc::sourceparts": "-",
    "Dir::State::lists": box.path("lists"),
    "Dir::State::status": box.write("status", ""),
    "Dir::Cache": box.work,
  }).flatMap(([name, value]) => ["-o", `${name}=${value}`]);
  await succeeds(box.exec("apt-get", [...options, "update"]));
  await succeeds(box.exec("apt-get", [...options, "download", ...PACKAGES]));
  return readdirSync(box.work).filter((name) => name.endsWith(".deb"));
}

/** The programs need Debian 13's C library, and so does the tool that points them at it. */
async function useOwnLibraries(root, box) {
  const libraries = join(root, LIBRARIES);
  const loader = join(libraries, "ld-linux-x86-64.so.2");
  const patchelf = ["--library-path", libraries, join(root, "usr/bin/patchelf")];
  const changes = ["--set-interpreter", loader, "--force-rpath", "--set-rpath", libraries];
  for (const program of Object.values(PROGRAMS))
    await succeeds(box.exec(loader, [...patchelf, ...changes, join(root, program)]));
}

/** The package's install script does this: it adds zlib, with the mark of a built-in library. */
function addZlib(root) {
  const library = readFileSync(join(root, "usr/x86_64-w64-mingw32/lib/zlib1.dll"));
  library.fill(0, 64, 96).write("Wine builtin DLL", 64);
  writeFileSync(join(root, LIBRARIES, "wine/x86_64-windows/zlib1.dll"), library);
}
