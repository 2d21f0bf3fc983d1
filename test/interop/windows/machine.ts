import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, win32 } from "node:path";
import { inject } from "vitest";
import { sandbox, succeeds } from "../../support/sandbox.ts";
import { FOLDERS, installPrefix, onDrive } from "./prefix.ts";
import { installWine, startWine } from "./wine.ts";

export const NODE = `${FOLDERS.node}\\node.exe`;
const PYTHON = `${FOLDERS.python}\\python.exe`;
/** Where `npm install -g` has put the packed CLI. */
export const GLOBAL = "C:\\npm";
export const BIN = `${GLOBAL}\\node_modules\\create-mcp-server\\bin\\create-mcp-server.js`;
const PATH = [
  "C:\\windows\\system32",
  "C:\\windows",
  "C:\\windows\\system32\\wbem",
  ...Object.values(FOLDERS),
  GLOBAL,
].join(";");
const CERTIFICATES = "C:\\certificates.pem";
const NETWORK_SETTING = /^((https?|no)_proxy|npm_config_registry|pip_index_url|uv_default_index)$/i;
const TIMEOUT_MS = 300_000;

/** Node's arguments for `count` clients that start an entry at once. See client.cjs. */
export const clientArguments = (entry, calls, count = 1) => [
  "C:\\client.cjs",
  ...[entry, count, calls].map((value) => JSON.stringify(value)),
];

/** A Windows machine under Wine, with the packed CLI installed. Call `stop` in `afterAll`. */
export async function startWindows() {
  const programs = await installWine();
  const linux = sandbox();
  const prefix = linux.path("prefix");
  // Hard links, since it is large. Wine rewrites only the registry files in place.
  await succeeds(linux.exec("cp", ["-al", await installPrefix(programs), prefix]));
  for (const name of ["system.reg", "user.reg", "userdef.reg"]) {
    const registry = readFileSync(join(prefix, name));
    rmSync(join(prefix, name));
    writeFileSync(join(prefix, name), registry);
  }
  const local = (path) => onDrive(prefix, path);
  const caches = join(inject("run").caches, "windows");
  mkdirSync(caches, { recursive: true });
  symlinkSync(caches, local("caches"));
  mkdirSync(local("jobs"));
  for (const file of ["start.cjs", "client.cjs", "hold.py", "../../support/serve.js"])
    copyFileSync(new URL(file, import.meta.url), local(basename(file).replace(".js", ".mjs")));
  copyFileSync(inject("run").tarball, local("cli.tgz"));
  copyFileSync(
    process.env.SSL_CERT_FILE ?? "/etc/ssl/certs/ca-certificates.crt",
    local(CERTIFICATES),
  );

  const wine = await startWine(programs, prefix, linux.home);
  let jobs = 0;
  let users = 0;

  async function start({ input = "", timeout = TIMEOUT_MS, ...request }) {
    const job = `C:\\jobs\\${++jobs}`;
    const files = { json: JSON.stringify(request), in: input, out: "", err: "" };
    for (const [ending, text] of Object.entries(files))
      writeFileSync(local(`${job}.${ending}`), text);
    const { exitCode } = await wine.run([NODE, "C:\\start.cjs", job], timeout);
    const [stdout, stderr] = ["out", "err"].map((ending) =>
      readFileSync(local(`${job}.${ending}`), "utf8")
        .replaceAll("\r\n", "\n")
        .trimEnd(),
    );
    const command = [request.command, ...request.args].join(" ");
    return { command, exitCode, stdout, stderr, all: `${stdout}\n${stderr}` };
  }

  const machine = {
    /** Like `sandbox`: a scratch home and working folder. Its paths are Windows paths. */
    sandbox: (extraEnv = {}) =>
      windowsSandbox(`C:\\users\\user${++users}`, { start, local }, extraEnv),
    stop: wine.stop,
  };
  await succeeds(machine.sandbox().shell(`npm install --global --prefix ${GLOBAL} C:\\cli.tgz`));
  return machine;
}

function windowsSandbox(home, { start, local }, extraEnv) {
  const work = `${home}\\work`;
  const env = { ...userVariables(home), ...extraEnv };
  // Node's installer makes npm's folder, and npx fails without it.
  for (const folder of [work, `${env.APPDATA}\\npm`, env.LOCALAPPDATA])
    mkdirSync(local(folder), { recursive: true });
  // A server that is started as a desktop client would start it gets none of these variables.
  writeFileSync(local(`${home}\\.npmrc`), `cafile=${CERTIFICATES}\ncache=C:\\caches\\npm\n`);
  const path = (...parts) => win32.resolve(work, ...parts);
  const read = (file) => readFileSync(local(path(file)), "utf8");
  /** Starts a program with no shell. Never rejects: assert on `exitCode`. */
  const exec = (command, args = [], { cwd = ".", env: more, ...options } = {}) =>
    start({ command, args, cwd: path(cwd), env: { ...env, ...more }, ...options });
  const cli = (args, options) => exec(NODE, [BIN, ...args], options);
  return {
    home,
    work,
    env,
    path,
    exec,
    cli,
    /** Runs one line in cmd.exe. */
    shell: (line, options) => exec(line, [], { ...options, shell: true }),
    async json(args, options) {
      const result = await cli(["--json", ...args], options);
      if (!result.stdout) throw new Error(`${result.command} printed no report:\n${result.all}`);
      return { ...result, report: JSON.parse(result.stdout) };
    },
    /** Runs Node while a file is open. It is closed that many seconds after Node wants to replace it. */
    holding: (file, seconds, args, options) =>
      exec(PYTHON, ["C:\\hold.py", path(file), String(seconds), NODE, ...args], options),
    /** Starts an entry with a plain spawn, and gives the results of these tool calls. */
    async asClient(entry, calls) {
      return JSON.parse((await succeeds(exec(NODE, clientArguments(entry, calls)))).stdout)[0];
    },
    /** Where Linux has the file. */
    local: (file) => local(path(file)),
    exists: (file) => existsSync(local(path(file))),
    read,
    readJson: (file) => JSON.parse(read(file)),
    write(file, content) {
      mkdirSync(dirname(local(path(file))), { recursive: true });
      writeFileSync(local(path(file)), content);
      return path(file);
    },
  };
}

function userVariables(home) {
  return {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => NETWORK_SETTING.test(name)),
    ),
    Path: PATH,
    USERPROFILE: home,
    HOMEPATH: home.slice("C:".length),
    APPDATA: `${home}\\AppData\\Roaming`,
    LOCALAPPDATA: `${home}\\AppData\\Local`,
    NODE_EXTRA_CA_CERTS: CERTIFICATES,
    SSL_CERT_FILE: CERTIFICATES,
    PIP_CERT: CERTIFICATES,
    UV_CACHE_DIR: "C:\\caches\\uv",
    PIP_CACHE_DIR: "C:\\caches\\pip",
    npm_config_update_notifier: "false",
    npm_config_audit: "false",
    npm_config_fund: "false",
    DO_NOT_TRACK: "1",
    NO_COLOR: "1",
  };
}
