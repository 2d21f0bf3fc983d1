// Why a server ended before it answered: by what it said, and by what makes it work.
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isFile, readText } from "../files.ts";
import type { Variables } from "../host.ts";
import { isSecretName } from "../secret-names.ts";
import { listed } from "../ui/text.ts";
import { duplicateFault } from "./answer-rules.ts";
import { argumentFault } from "./command-rules.ts";
import { type Crash, nearScript, scriptOf } from "./crash.ts";
import { error, type Fault } from "./finding.ts";
import { nodePackage, oldNode } from "./node-rules.ts";
import { wantedFolder } from "./path-rules.ts";
import { oldPython, oldPythonSdk, pythonPackage } from "./python-rules.ts";
import { type LocalSubject, starterOf } from "./subject.ts";

type Rule = (crash: Crash) => Promise<Fault | undefined> | Fault | undefined;

const MOST_VARIABLES_TRIED = 6;
const LARGEST_SCRIPT_READ = 4 * 2 ** 20;

/** The surest signs come first, and a guess from the server's wording last. */
const RULES: Rule[] = [
  oldPythonSdk,
  ({ said }) => duplicateFault(said),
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
