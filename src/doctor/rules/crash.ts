// Why a server ended before it answered: by what it said, and by what makes it work.

import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { describeFailure, type ProbeFailure } from "../../mcp/probe.ts";
import type { ProcessRecord } from "../../mcp/stdio-transport.ts";
import { MANIFESTS } from "../../project/open.ts";
import { isSecretName } from "../../secrets/names.ts";
import { clientLabelOf, type LocalTarget } from "../../targets/target.ts";
import { isFile, readText } from "../../util/files.ts";
import type { Variables } from "../../util/host.ts";
import { listed } from "../../util/text.ts";
import { mergeVariables } from "../../util/variables.ts";
import { error, type Finding } from "../finding.ts";
import { firstFinding, type Rule } from "../rule.ts";
import { argumentFinding } from "./command.ts";
import { type Crash, nearScript, scriptOf } from "./crash-context.ts";
import { nodePackage, oldNode } from "./crash-node.ts";
import { missingPythonPackage, oldPython, oldPythonSdk } from "./crash-python.ts";
import { duplicateFinding, promptFinding } from "./failure.ts";
import { wantedFolder } from "./paths.ts";

const MOST_VARIABLES_TRIED = 6;
const LARGEST_SCRIPT_READ = 4 * 2 ** 20;

/** Ordered from the most certain diagnosis to a guess from the server's own message. */
const CRASH_RULES: Rule<Crash>[] = [
  oldPythonSdk,
  ({ output }) => duplicateFinding(output),
  ({ target, output }) =>
    argumentFinding(target.entry, (arg, index) => index === 0 || output.includes(arg)),
  oldNode,
  oldPython,
  workingFolder,
  shellVariable,
  missingPythonPackage,
  nodePackage,
  namedVariable,
];

/** For a server that ended before it answered. */
export async function crashFinding(failure: ProbeFailure, crash: Crash): Promise<Finding> {
  const process = failure.process as ProcessRecord;
  const what = `It ${describeFailure(failure)}.`;
  if (process.ending?.spawnError) {
    const fix = "Check its #! line. After a move, a Python .venv must be made afresh.";
    return error("command-not-found", what, fix);
  }
  const evidence = crash.output;
  const cause = await firstFinding(CRASH_RULES, crash);
  if (cause) return { ...cause, evidence };
  return promptFinding(process) ?? unexplainedExit(what, process.ending?.status, evidence);
}

function unexplainedExit(what: string, status: number | undefined, evidence: string): Finding {
  if (status === 0) {
    const fix =
      "Check that the script ends in serveStdio(...) or mcp.run(), and gets the arguments that it needs.";
    return error("silent-exit", `${what} It may never start to serve.`, fix, { evidence });
  }
  const fix = evidence
    ? "Correct the error that it reports."
    : "Run the command in a terminal to see why.";
  return error("crash", what, fix, { evidence });
}

async function workingFolder({ target, worksWith }: Crash) {
  if (target.entry.cwd) return undefined;
  const script = scriptOf(target);
  const marks = MANIFESTS.map((name) => nearScript(target, name));
  const folders = [
    wantedFolder(target),
    target.namedDir,
    ...[...marks, script].map((path) => path && dirname(path)),
  ];
  for (const cwd of new Set(folders)) {
    if (!cwd || cwd === target.environment.cwd || !(await worksWith({ cwd }))) continue;
    const canBeSet = target.registered?.location.shape.honoursCwd;
    return error(
      "needs-working-folder",
      `It works only when started in ${cwd}, and ${clientLabelOf(target)} starts it elsewhere.`,
      `Have it find its files and its .env from its own location: import.meta.dirname, or Path(__file__).parent.${canBeSet ? ' Or set "cwd" in the entry.' : ""}`,
      { repair: canBeSet ? (written) => ({ ...written, cwd }) : undefined },
    );
  }
  return undefined;
}

/** Retries with only those shell variables that the server's output or script names. */
async function shellVariable({ target, output, runtime, worksWith }: Crash) {
  const { entry, environment } = target;
  const shell = runtime.host.env;
  const script = scriptOf(target);
  const isReadable = script && isFile(script) && statSync(script).size <= LARGEST_SCRIPT_READ;
  const mentioned = `${output} ${isReadable ? readText(script) : ""} PYTHONPATH NODE_PATH PATH`;
  const withheld = [...new Set(mentioned.match(/\b[A-Z][A-Z\d_]{2,}\b/g))].filter(
    (name) =>
      shell[name] &&
      !(name in mergeVariables(runtime.host.platform, entry.env)) &&
      environment.env[name] !== shell[name] &&
      name !== "PWD",
  );
  const worksGiven = (names: string[]) => {
    const added: Variables = Object.fromEntries(names.map((name) => [name, shell[name]]));
    return worksWith({ env: { ...environment.env, ...added } });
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
        `It works only with your shell's PATH, which ${clientLabelOf(target)} does not use.`,
        "Set PATH in the entry's variables, or have the server name programs by their full paths.",
      )
    : error(
        "variable-missing",
        `It needs ${listed(needed)}, which your shell has but ${clientLabelOf(target)} does not pass on.`,
        setVariable(target),
      );
}

function setVariable({ registered, project }: LocalTarget): string {
  if (registered) return `Set it under "${registered.location.shape.envKey}" in the entry.`;
  return project?.record
    ? `Set it in ${join(project.dir, ".env")}.`
    : "Give it with --env KEY=VALUE, here and when you install the server.";
}

function namedVariable({ target, output, runtime }: Crash) {
  const given = mergeVariables(runtime.host.platform, target.environment.env, target.entry.env);
  const complaint =
    /required|missing|not (set|defined)|unset|must be set|KeyError|env(ironment)? var|\bset\b/i;
  const [name] = output
    .split("\n")
    .filter((line) => complaint.test(line) && !line.includes("ReferenceError"))
    .flatMap((line) => line.match(/\b(?!ERR_|MODULE_)[A-Z][A-Z\d_]{2,}\b/g) ?? [])
    .filter((word) => (word.includes("_") || isSecretName(word)) && !given[word]);
  if (!name) return undefined;
  return error("variable-missing", `It asks for ${name}, which is not set.`, setVariable(target));
}
