// Why a server ended before it answered: by what it said, and by what makes it work.
import { existsSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { CliError } from "../errors.ts";
import { findUp, isFile, readText } from "../files.ts";
import type { Runtime, Variables } from "../host.ts";
import { lastingNode } from "../languages/interpreter.ts";
import { parsePackageJson } from "../languages/node.ts";
import { venvProgram } from "../languages/python-install.ts";
import type { Surroundings } from "../probe/environment.ts";
import { run } from "../processes.ts";
import { isSecretName } from "../redact.ts";
import { listed } from "../ui/text.ts";
import { argumentFault, withCommand } from "./command-rules.ts";
import { error, type Fault } from "./finding.ts";
import { mainPathOf, wantedFolder } from "./path-rules.ts";
import { notInstalled, uvAddAdvice } from "./project-rules.ts";
import { type LocalSubject, starterOf } from "./subject.ts";

export interface Crash {
  subject: LocalSubject;
  /** The end of its stderr, and its stray lines. */
  said: string;
  runtime: Runtime;
  /** Starts it again, and says whether it answers. */
  worksWith(change: Partial<Surroundings>): Promise<boolean>;
}

type Rule = (crash: Crash) => Promise<Fault | undefined> | Fault | undefined;

const OLDEST_NODE = 18;
const OLDEST_PYTHON_MINOR = 10;
const MOST_VARIABLES_TRIED = 6;
const LARGEST_SCRIPT_READ = 4 * 2 ** 20;
const VERSION_TIMEOUT_MS = 5000;

/** The surest signs come first, and a guess from the server's wording last. */
const RULES: Rule[] = [
  oldPythonSdk,
  ({ subject, said }) =>
    argumentFault(subject.entry, (arg, index) => index === 0 || said.includes(arg)),
  oldNode,
  oldPython,
  workingFolder,
  shellVariable,
  pythonPackage,
  nodePackage,
  namedVariable,
];

export async function crashCause(crash: Crash): Promise<Fault | undefined> {
  for (const rule of RULES) {
    const fault = await rule(crash);
    if (fault) return fault;
  }
  return undefined;
}

function scriptOf({ entry, surroundings }: LocalSubject): string | undefined {
  const path = mainPathOf(entry) ?? entry.args.find((arg) => isAbsolute(arg) && isFile(arg));
  return path && resolve(entry.cwd ?? surroundings.cwd, path);
}

/** The nearest `name` beside or above the server's script. */
function nearScript(subject: LocalSubject, name: string): string | undefined {
  const script = scriptOf(subject);
  return script && findUp(isFile(script) ? dirname(script) : script, name);
}

async function versionOf({ subject, runtime }: Crash, program: RegExp): Promise<number[]> {
  const { command, env } = subject.entry;
  if (!program.test(command)) return [];
  const { cwd, env: inherited } = subject.surroundings;
  const host = { ...runtime.host, cwd, env: { ...inherited, ...env } };
  const signal = AbortSignal.any([runtime.signal, AbortSignal.timeout(VERSION_TIMEOUT_MS)]);
  const { output = "" } = await run(command, ["--version"], { host, signal }).catch(() => {
    runtime.signal.throwIfAborted();
    return { output: undefined };
  });
  return (
    output
      .match(/^(?:v|Python )(\d+)\.(\d+)/)
      ?.slice(1)
      .map(Number) ?? []
  );
}

const PYTHON = /(^|[\\/])python[\d.]*(\.exe)?$/i;

function oldPythonSdk({ said }: Crash) {
  const signs =
    /No module named 'mcp\.server\.fastmcp|import name '(FastMCP|McpError)' from 'mcp|'Server' object has no attribute '(list_\w+|call_tool)'/;
  if (!signs.test(said)) return undefined;
  return error(
    "python-sdk-v1",
    "The code is written for version 1 of the Python SDK, and version 2 is installed.",
    'Use "from mcp.server import MCPServer" in place of FastMCP (see https://py.sdk.modelcontextprotocol.io/migration/), or require "mcp<2". With uvx, add --with "mcp<2".',
  );
}

const stripsTypes = ([major = 0, minor = 0]: number[]) =>
  major > 23 || (major === 23 && minor >= 6) || (major === 22 && minor >= 18);

async function oldNode(crash: Crash) {
  const { subject, said, runtime } = crash;
  const isNode = /(^|[\\/])node(js)?(\.exe)?$/i;
  const version = await versionOf(crash, isNode);
  const [asked] = version;
  const major = asked ?? Number(said.match(/^Node\.js v(\d+)/m)?.[1]);
  // Outside an ES module package, Node takes the file for JavaScript. A flag may name a loader.
  const metTypeScript =
    /ERR_UNKNOWN_FILE_EXTENSION.*"\.[cm]?ts"/.test(said) ||
    (asked &&
      /SyntaxError/.test(said) &&
      /\.[cm]?ts$/.test(mainPathOf(subject.entry) ?? "") &&
      !/--import|loader|--require|-r |-types/.test(subject.entry.args.join(" ")));
  if (metTypeScript && major && !stripsTypes([major, version[1] ?? 0])) {
    const oursWillDo = asked && stripsTypes(process.versions.node.split(".").map(Number));
    return error(
      "node-too-old",
      `It is started with Node ${version.join(".") || major}, which cannot run TypeScript.`,
      "Build it and give the .js file, or use Node 22.18 or later.",
      { repair: oursWillDo ? withCommand(await lastingNode(runtime)) : undefined },
    );
  }
  const needed = Math.max(OLDEST_NODE, nodeWantedBy(subject));
  if (!(major < needed)) return undefined;
  const oursWillDo = asked && Number.parseInt(process.versions.node, 10) >= needed;
  return error(
    "node-too-old",
    `It is started with Node ${major}, and needs ${needed} or later.`,
    "Give the full path of a newer Node as the command, or put one first on the entry's PATH.",
    { repair: oursWillDo ? withCommand(await lastingNode(runtime)) : undefined },
  );
}

function nodeWantedBy(subject: LocalSubject): number {
  const file = nearScript(subject, "package.json");
  try {
    const range = file && parsePackageJson(readText(file), file).engines?.node;
    return Number(String(range).match(/^[>=^~v\s]*(\d+)/)?.[1] ?? 0);
  } catch (thrown) {
    if (thrown instanceof CliError) return 0;
    throw thrown;
  }
}

async function oldPython(crash: Crash) {
  const [major = 3, minor = OLDEST_PYTHON_MINOR] = await versionOf(crash, PYTHON);
  if (major >= 3 && minor >= OLDEST_PYTHON_MINOR) return undefined;
  const message = `It is started with Python ${major}.${minor}, and the MCP SDK needs 3.${OLDEST_PYTHON_MINOR} or later.`;
  return otherPython(crash, message) ?? error("python-wrong", message, "Use a newer Python.");
}

/** Where the project has an environment of its own that the entry does not use. */
function otherPython({ subject, runtime }: Crash, message: string): Fault | undefined {
  const python = [".venv", "venv"]
    .flatMap((name) => nearScript(subject, name) ?? [])
    .map((venv) => venvProgram(venv, "python", runtime.host))
    .find(existsSync);
  const { command } = subject.entry;
  if (!python || !PYTHON.test(command) || dirname(python) === dirname(command)) return undefined;
  const fix = `Use the project's own Python as the command: ${python}`;
  return error("python-wrong", message, fix, { repair: withCommand(python) });
}

async function workingFolder({ subject, worksWith }: Crash) {
  if (subject.entry.cwd) return undefined;
  const script = scriptOf(subject);
  const marks = ["package.json", "pyproject.toml"].map((name) => nearScript(subject, name));
  const folders = [
    wantedFolder(subject),
    subject.namedDir,
    ...[...marks, script].map((path) => path && dirname(path)),
  ];
  for (const cwd of new Set(folders)) {
    if (!cwd || cwd === subject.surroundings.cwd || !(await worksWith({ cwd }))) continue;
    const canBeSet = subject.registered?.place.shape.honoursCwd;
    return error(
      "needs-working-folder",
      `It works only when started in ${cwd}, and ${starterOf(subject)} starts it elsewhere.`,
      `Have it find its files and its .env from its own location: import.meta.dirname, or Path(__file__).parent.${canBeSet ? ' Or set "cwd" in the entry.' : ""}`,
      { repair: canBeSet ? (written) => ({ ...written, cwd }) : undefined },
    );
  }
  return undefined;
}

/** It is offered only the variables that it mentions, and none of the shell's other secrets. */
async function shellVariable({ subject, said, runtime, worksWith }: Crash) {
  const { entry, surroundings } = subject;
  const shell = runtime.host.env;
  const script = scriptOf(subject);
  const isReadable = script && isFile(script) && statSync(script).size <= LARGEST_SCRIPT_READ;
  const mentioned = `${said} ${isReadable ? readText(script) : ""} PYTHONPATH NODE_PATH PATH`;
  const withheld = [...new Set(mentioned.match(/\b[A-Z][A-Z\d_]{2,}\b/g))].filter(
    (name) =>
      shell[name] &&
      !(name in entry.env) &&
      surroundings.env[name] !== shell[name] &&
      name !== "PWD",
  );
  const worksGiven = (names: string[]) => {
    const added: Variables = Object.fromEntries(names.map((name) => [name, shell[name]]));
    return worksWith({ env: { ...surroundings.env, ...added } });
  };
  if (withheld.length === 0 || !(await worksGiven(withheld))) return undefined;
  let needed = withheld;
  for (const name of withheld.toReversed().slice(0, MOST_VARIABLES_TRIED)) {
    const rest = needed.filter((other) => other !== name);
    if (rest.length > 0 && (await worksGiven(rest))) needed = rest;
  }
  return needed.join() === "PATH"
    ? error(
        "command-shell-only",
        `It works only with your shell's PATH, which ${starterOf(subject)} does not use.`,
        "Set PATH in the entry's variables, or have the server name programs by their full paths.",
      )
    : error(
        "variable-missing",
        `It needs ${listed(needed)}, which your shell has but ${starterOf(subject)} does not pass on.`,
        setVariable(subject),
      );
}

function setVariable({ registered, project }: LocalSubject): string {
  if (registered) return `Set it under "${registered.place.shape.envKey}" in the entry.`;
  return project?.record
    ? `Set it in ${join(project.dir, ".env")}.`
    : "Give it with --env KEY=VALUE, here and when you install the server.";
}

function pythonPackage(crash: Crash) {
  const module = crash.said.match(/No module named '?([\w.]+)/)?.[1];
  if (!module) return undefined;
  const { project, entry } = crash.subject;
  if (project && !project.isReady()) return notInstalled(project, crash.runtime.host);
  const message = `The Python that ${entry.command} runs has no module "${module}".`;
  const manifest = nearScript(crash.subject, "pyproject.toml");
  const dir = project?.dir ?? (manifest && dirname(manifest));
  const usesUv =
    project?.packageManager === "uv" ||
    /(^|[\\/])uv(\.exe)?$/i.test(entry.command) ||
    nearScript(crash.subject, "uv.lock");
  const fix =
    (dir && usesUv && uvAddAdvice(module, dir)) ||
    "Install its package for that very Python, or use the Python of a .venv that has it.";
  return otherPython(crash, message) ?? error("python-package-missing", message, fix);
}

function nodePackage({ subject, said, runtime }: Crash) {
  const name = said.match(/Cannot find (?:package|module) '((?!node:)[@\w][^':]*)'/)?.[1];
  if (!name) return undefined;
  const { project } = subject;
  if (project && !project.isReady()) return notInstalled(project, runtime.host);
  const manifest = nearScript(subject, "package.json");
  const fix = `Install the project's dependencies${manifest ? ` in ${dirname(manifest)}` : ""}, as with npm install.`;
  return error("dependencies-missing", `The package "${name}" is not installed.`, fix);
}

function namedVariable({ subject, said }: Crash) {
  const given = { ...subject.surroundings.env, ...subject.entry.env };
  const complaint =
    /required|missing|not (set|defined)|unset|must be set|KeyError|env(ironment)? var|\bset\b/i;
  const [name] = said
    .split("\n")
    .filter((line) => complaint.test(line) && !line.includes("ReferenceError"))
    .flatMap((line) => line.match(/\b(?!ERR_|MODULE_)[A-Z][A-Z\d_]{2,}\b/g) ?? [])
    .filter((word) => (word.includes("_") || isSecretName(word)) && !given[word]);
  if (!name) return undefined;
  return error("variable-missing", `It asks for ${name}, which is not set.`, setVariable(subject));
}
