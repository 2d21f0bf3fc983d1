// References to variables that have no value, and those that the client takes for plain text.

import { expand } from "../../clients/expansion.ts";
import { launchOf } from "../../clients/launch.ts";
import type { ConfigLocation } from "../../clients/locations.ts";
import type { ConfigRoots } from "../../clients/roots.ts";
import { fromFields, valuesOf } from "../../clients/shape.ts";
import { isHttp, type ServerEntry } from "../../server/entry.ts";
import type { RegisteredEntry } from "../../targets/inventory.ts";
import { listed } from "../../util/text.ts";
import { error, type Finding, warning } from "../finding.ts";

/** `${NAME}`, `${env:NAME}`, `$NAME` or `%NAME%`, as a whole value or the start of a path. */
const ANY_REFERENCE = /^(?:Bearer )?(\$\{(?:env:)?(\w+)\}|\$([A-Z_]+)|%([A-Z_]+)%)(?=$|[\\/])/;
/** A `$` inside a word, or before lower-case letters, is more likely text than a reference. */
const LITERAL_DOLLAR = /[^\s:/=]\$\w|\$\w*[a-z]/;
const SHELL = /(^|[\\/])(\w{0,2}sh|cmd)(\.exe)?$/i;

/** One text of an entry, and what its client makes of it. */
interface EntryText {
  label: string;
  text: string;
  /** The variable or header that it is the value of. */
  key?: string;
  entry: ServerEntry;
  location: ConfigLocation;
  roots: ConfigRoots;
}

export function variableFindings(
  { raw, location }: RegisteredEntry,
  roots: ConfigRoots,
): Finding[] {
  const { entry, references } = fromFields(raw, location.shape) ?? {};
  if (!entry || !references) return [];
  const inTexts = textsOf(entry).flatMap(
    (text) => textFinding({ ...text, entry, location, roots }) ?? [],
  );
  const { unset = [] } = launchOf(raw, location, roots) ?? {};
  const passedOn = Object.values(references)
    .filter(({ variable }) => unset.includes(variable))
    .map(({ variable }) => {
      const message = `The entry passes on ${variable}, which is not set.`;
      return (isHttp(entry) ? error : warning)("variable-missing", message, setIt(location));
    });
  return [...inTexts, ...passedOn];
}

const setIt = ({ client }: ConfigLocation) =>
  `Set it in the environment that starts ${client.label}.`;

function textsOf(entry: ServerEntry): Pick<EntryText, "label" | "text" | "key">[] {
  const words = isHttp(entry) ? [entry.url] : [entry.command, ...entry.args];
  const label = isHttp(entry) ? "The URL" : "The command line";
  return [
    ...words.map((text) => ({ label, text })),
    ...Object.entries(valuesOf(entry)).map(([key, text]) => ({
      label: `The value of ${key}`,
      text,
      key,
    })),
  ];
}

function textFinding(part: EntryText): Finding | undefined {
  const unset: string[] = [];
  const onUnset = (name: string) => unset.push(name);
  const expanded = expand(part.text, part.location.expansion, part.roots, { onUnset });
  return unset.length > 0 ? unsetVariables(part, unset) : unexpandedReference(part, expanded);
}

/** A shell or a wrapper such as mcp-remote fills in an argument from the entry's own variables. */
const isFilledByServer = ({ key, entry }: EntryText, name: string) =>
  !key && name in valuesOf(entry);

function unsetVariables(part: EntryText, unset: string[]): Finding | undefined {
  const { label, text, location } = part;
  const missing = unset.filter((name) => !isFilledByServer(part, name));
  if (missing.length === 0) return undefined;
  if (LITERAL_DOLLAR.test(text)) {
    // The variable is not named, since its name would be the rest of what may be a password.
    const message = `${label} holds a $, and ${location.client.label} takes what follows for a variable.`;
    return error("variable-missing", message, "Keep it in a variable, and refer to that.");
  }
  return error(
    "variable-missing",
    `${label} refers to ${listed(missing)}, which is not set.`,
    setIt(location),
  );
}

function unexpandedReference(part: EntryText, expanded: string): Finding | undefined {
  const { label, key, entry, location, roots } = part;
  const [, reference, braced, bare, percent] = expanded.match(ANY_REFERENCE) ?? [];
  const variable = braced ?? bare ?? percent;
  const goesToShell = !key && !isHttp(entry) && SHELL.test(entry.command);
  if (!variable || goesToShell || isFilledByServer(part, variable)) return undefined;
  const spelled = location.expansion.reference?.(variable);
  const message = `${label} holds ${reference}, which ${location.client.label} passes on as it stands.`;
  const fix = spelled ? `Write it as ${spelled}.` : "Write the value itself there.";
  // %DATE% may as well be the server's own notation, unless Windows has such a variable.
  const { platform, env } = roots.host;
  if (!percent || (platform === "win32" && env[variable]))
    return error("variable-unexpanded", message, fix);
  return warning(
    "variable-unexpanded",
    message,
    `Leave it, unless it means a variable. If so: ${fix}`,
  );
}
