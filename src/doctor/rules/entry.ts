// What can be told from an entry's text alone.

import type { ConfigRoots } from "../../clients/client.ts";
import { expand } from "../../clients/expansion.ts";
import { launchOf } from "../../clients/launch.ts";
import { type ConfigLocation, isInProject } from "../../clients/locations.ts";
import { secretsOnLine } from "../../clients/secrets.ts";
import { flattened, fromFields, URL_KEYS, valuesOf } from "../../clients/shape.ts";
import { isBorrowed } from "../../clients/sharing.ts";
import { secretsIn } from "../../secrets/patterns.ts";
import { isHttp, type ServerEntry } from "../../server/entry.ts";
import type { Inventory, RegisteredEntry } from "../../targets/inventory.ts";
import type { Runtime } from "../../util/host.ts";
import { type Fields, isFields, sameData } from "../../util/json.ts";
import { findOnPath } from "../../util/path-lookup.ts";
import { runProcess } from "../../util/process.ts";
import { listed, shownPath } from "../../util/text.ts";
import { error, type Finding, warning } from "../finding.ts";

const isText = (value: unknown) => typeof value === "string";

/** The first thing about its form that keeps the client from using the entry. */
export function shapeFinding({ name, raw, location }: RegisteredEntry): Finding | undefined {
  const { client } = location;
  const fields = isFields(raw) ? flattened(raw) : {};
  const isRemote = !("command" in fields) && URL_KEYS.some((key) => key in fields);
  const problem = client.names?.reserved?.includes(name)
    ? [`${client.label} keeps the name "${name}" for itself.`, "Rename the entry."]
    : client.names?.onLoad && !client.names.pattern.test(name)
      ? [`${client.label} allows only ${client.names.allowed} in a name.`, "Rename the entry."]
      : (isRemote ? remoteProblem : localProblem)(fields, location);
  return problem && error("entry-invalid", problem[0] as string, problem[1] as string);
}

type Problem = [message: string, fix: string] | undefined;

function remoteProblem(fields: Fields, { client, shape }: ConfigLocation): Problem {
  if (!shape.http) {
    const fix = "Remove the entry, and add the URL in the app under Settings, Connectors.";
    return [`${client.label}'s config file cannot hold a URL.`, fix];
  }
  if (!URL_KEYS.some((key) => isText(fields[key]))) {
    return ["Its URL is not a string.", "Put the address in quotes."];
  }
  const taken = client.remoteTypes;
  if (taken && !taken.includes(fields.type as string)) {
    return [`${client.label} needs a type beside a URL.`, `Set "type": "${taken[0]}".`];
  }
  return undefined;
}

function localProblem(fields: Fields, { client, shape }: ConfigLocation): Problem {
  const { command, args = [], type } = fields;
  if (!command) {
    const inner = Object.keys(fields).find((key) => fromFields(fields[key], shape));
    return inner
      ? [`It has no command, but "${inner}" inside it has one.`, `Move "${inner}" up a level.`]
      : ["It has neither a command nor a URL.", 'Give it a "command" or a "url".'];
  }
  if (shape.commandIsArray && (!Array.isArray(command) || type !== shape.stdio.type)) {
    const fix = 'Write it as "type": "local", "command": ["program", "argument"].';
    return [`It is in another client's form, and ${client.label} then refuses the file.`, fix];
  }
  if (!shape.commandIsArray && !isText(command)) {
    return [
      "Its command is not a string.",
      'Give the program as "command", and the rest as "args".',
    ];
  }
  if (!Array.isArray(args) || !args.every(isText)) {
    return ['Its "args" are not a list of strings.', 'Write them as in ["--port", "8080"].'];
  }
  const misspelt = ["arg", "arguments", "argv"].find((key) => key in fields && !("args" in fields));
  if (misspelt) return [`${client.label} ignores "${misspelt}".`, 'Rename it to "args".'];
  const otherKey = ["env", "environment"].find((key) => key !== shape.envKey && key in fields);
  if (otherKey) {
    return [`${client.label} ignores "${otherKey}".`, `Rename it to "${shape.envKey}".`];
  }
  const env = fields[shape.envKey] ?? {};
  if (!isFields(env)) return [`Its "${shape.envKey}" is not an object.`, "Map names to values."];
  const unquoted = Object.keys(env).filter((key) => !isText(env[key]));
  // VS Code takes numbers too.
  if (unquoted.length > 0 && client.id !== "vscode") {
    return [`The value of ${listed(unquoted)} is not a string.`, "Put it in quotes."];
  }
  // "C:\new\tools" is valid JSON, and holds a line feed and a tab.
  if ([command, args].flat().some((word) => /^[A-Za-z]:.*[\b\f\n\r\t]/.test(String(word)))) {
    const message = "A backslash in a Windows path is read as an escape, such as \\n or \\t.";
    return [message, "Double each backslash, or use forward slashes."];
  }
  return undefined;
}

export function shadowFinding(
  entry: RegisteredEntry,
  { entries, roots }: Inventory,
): Finding | undefined {
  const { client } = entry.location;
  const winner = entries.find(
    ({ name, location }) =>
      name === entry.name && location.client.id === client.id && !isBorrowed(location),
  );
  if (!winner || sameData(winner.raw, entry.raw)) return undefined;
  const { scope, path, table } = winner.location;
  if (entry.location.isInner && path === entry.location.path) {
    return warning(
      "entry-shadowed",
      `There is another entry of this name directly under "${table.join(".")}", and versions of ${client.label} differ on which one they use.`,
      "Remove or rename one of the two.",
    );
  }
  return warning(
    "entry-shadowed",
    `Here ${client.label} uses the ${scope} entry of this name, in ${shownPath(path, roots.host)}, and this one is hidden.`,
    "Remove or rename one of the two.",
  );
}

export function approvalFinding({ location: { client } }: RegisteredEntry): Finding {
  return warning(
    "approval-pending",
    `${client.label} will not start this project server until you approve it.`,
    `Open ${client.label} in this folder. ${client.approval?.project}`,
  );
}

export async function secretFinding(
  { raw, location }: RegisteredEntry,
  roots: ConfigRoots,
  runtime: Runtime,
): Promise<Finding | undefined> {
  const entry = fromFields(raw, location.shape)?.entry;
  if (!entry || !isInProject(location, roots)) return undefined;
  const isLiteral = (text: string) => !/\$\{|\{(env|file):|(^|\s)\$[A-Z_]+$/.test(text);
  const holders = [
    ...Object.entries(valuesOf(entry)).flatMap(([key, value]) =>
      secretsIn({ [key]: value }).some(isLiteral) ? key : [],
    ),
    ...(secretsOnLine(entry).some(isLiteral) ? [isHttp(entry) ? "the URL" : "an argument"] : []),
  ];
  const state = holders.length > 0 && (await gitState(location.path, roots, runtime));
  if (!state || state === "ignored") return undefined;
  const reference = location.expansion.reference?.("NAME");
  return (state === "tracked" ? error : warning)(
    "secret-in-project",
    `There seems to be a secret in ${listed(holders)}, and the file ${state === "tracked" ? "is in Git" : "may get committed"}.`,
    `${reference ? `Refer to a variable, as in ${reference}` : "Move the entry to the user scope"}. If the secret was ever pushed, replace it.`,
  );
}

async function gitState(path: string, { host, projectDir }: ConfigRoots, runtime: Runtime) {
  const git = findOnPath("git", host);
  // A repository's own settings could name a file monitor, which Git would run.
  const succeeds = async (...args: string[]) =>
    git &&
    (await runProcess(git, ["-c", "core.fsmonitor=", "-C", projectDir, ...args, path], runtime)).ok;
  if (await succeeds("ls-files", "--error-unmatch")) return "tracked";
  return (await succeeds("check-ignore")) ? "ignored" : "loose";
}

function partsOf(entry: ServerEntry): [label: string, text: string, key?: string][] {
  const words = isHttp(entry) ? [entry.url] : [entry.command, ...entry.args];
  const label = isHttp(entry) ? "The URL" : "The command line";
  return [
    ...words.map((word): [string, string] => [label, word]),
    ...Object.entries(valuesOf(entry)).map(([key, text]): [string, string, string] => [
      `The value of ${key}`,
      text,
      key,
    ]),
  ];
}

/** References that have no value, and those that this client takes for plain text. */
export function variableFindings(
  { raw, location }: RegisteredEntry,
  roots: ConfigRoots,
): Finding[] {
  const { client, expansion, shape } = location;
  const { entry, references } = fromFields(raw, shape) ?? {};
  if (!entry || !references) return [];
  const findings: Finding[] = [];
  const setIt = `Set it in the environment that starts ${client.label}.`;
  for (const [part, text, key] of partsOf(entry)) {
    const unset: string[] = [];
    const expanded = expand(text, expansion, roots, { onUnset: (name) => unset.push(name) });
    const foreign = expanded.match(
      /^(?:Bearer )?(\$\{(?:env:)?(\w+)\}|\$([A-Z_]+)|%([A-Z_]+)%)(?=$|[\\/])/,
    );
    const variable = foreign?.slice(2).find(Boolean) ?? "";
    if (unset.length > 0 && key && /[^\s:/=]\$\w|\$\w*[a-z]/.test(text)) {
      // The would-be name is part of the value, which may be a password.
      const message = `${part} holds a $, and ${client.label} takes what follows for a variable.`;
      findings.push(
        error("variable-missing", message, "Keep it in a variable, and refer to that."),
      );
    } else if (unset.length > 0) {
      // A shell or a wrapper such as mcp-remote fills these in from the entry's own variables.
      const missing = unset.filter((name) => key || !(name in valuesOf(entry)));
      const message = `${part} refers to ${listed(missing)}, which is not set.`;
      if (missing.length > 0) findings.push(error("variable-missing", message, setIt));
    } else if (foreign && (key || !(variable in valuesOf(entry))) && !isShell(entry, key)) {
      const spelled = expansion.reference?.(variable);
      const message = `${part} holds ${foreign[1]}, which ${client.label} passes on as it stands.`;
      const fix = spelled ? `Write it as ${spelled}.` : "Write the value itself there.";
      // %DATE% may as well be the server's own notation, unless Windows has such a variable.
      const { platform, env } = roots.host;
      const isSure = !foreign[4] || (platform === "win32" && env[variable]);
      findings.push(
        isSure
          ? error("variable-unexpanded", message, fix)
          : warning(
              "variable-unexpanded",
              message,
              `Leave it, unless it means a variable. If so: ${fix}`,
            ),
      );
    }
  }
  const { unset = [] } = launchOf(raw, location, roots) ?? {};
  for (const { variable } of Object.values(references)) {
    if (!unset.includes(variable)) continue;
    const message = `The entry passes on ${variable}, which is not set.`;
    findings.push((isHttp(entry) ? error : warning)("variable-missing", message, setIt));
  }
  return findings;
}

/** Whether a word of the command line goes to a shell, which expands it. */
function isShell(entry: ServerEntry, key: string | undefined): boolean {
  return !key && !isHttp(entry) && /(^|[\\/])(\w{0,2}sh|cmd)(\.exe)?$/i.test(entry.command);
}
