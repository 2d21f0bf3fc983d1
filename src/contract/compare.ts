// What has changed since a snapshot. `inspect --check` and the script of `add ci` both use this.

import { promptSchema } from "../schema/parameters.ts";
import { differingKeys, type Fields, isFields, own } from "../util/json.ts";
import { counted, printable } from "../util/text.ts";
import { breakingChanges, type Problem } from "./schemas.ts";
import { KEYS, LIST_NAMES, type ListName, type Snapshot } from "./snapshot.ts";

export interface Change {
  breaking: boolean;
  /** Such as `tool search`. */
  subject: string;
  message: string;
}
type Difference = Omit<Change, "subject">;

const NOUNS = {
  tools: "tool",
  resources: "resource",
  resourceTemplates: "resource template",
  prompts: "prompt",
};

const breaking = (message: string): Difference => ({ breaking: true, message });
const compatible = (message: string): Difference => ({ breaking: false, message });

/** The breaking ones come first. */
export function changesBetween(old: Snapshot, now: Snapshot): Change[] {
  const changes = LIST_NAMES.flatMap((name) => listChanges(name, old[name], now[name]));
  if (old.instructions !== now.instructions)
    changes.push({ subject: "server", ...compatible("instructions changed") });
  return changes.sort((a, b) => Number(b.breaking) - Number(a.breaking));
}

function listChanges(name: ListName, old: Fields[], now: Fields[]): Change[] {
  const byKey = (items: Fields[]) => new Map(items.map((item) => [String(item[KEYS[name]]), item]));
  const [before, after] = [byKey(old), byKey(now)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) =>
    itemChanges(before.get(key), after.get(key)).map((difference) => ({
      subject: `${NOUNS[name]} ${key}`,
      ...difference,
    })),
  );
}

function itemChanges(old: Fields | undefined, now: Fields | undefined): Difference[] {
  if (!old) return [compatible("added")];
  if (!now) return [breaking("removed")];
  return differingKeys(old, now).flatMap((key) => {
    if (key === "inputSchema") return schemaChanges("input", old[key], now[key]);
    if (key === "arguments") return schemaChanges("input", promptSchema(old), promptSchema(now));
    if (key === "outputSchema") return outputChanges(old[key], now[key]);
    const isBreaking = key === "mimeType" && old[key] !== undefined;
    return [{ breaking: isBreaking, message: `${key} changed` }];
  });
}

function outputChanges(old: unknown, now: unknown): Difference[] {
  if (old === undefined) return [compatible("the output schema was added")];
  if (now === undefined) return [breaking("the output schema was removed")];
  return schemaChanges("output", old, now);
}

function schemaChanges(side: "input" | "output", old: unknown, now: unknown): Difference[] {
  const noun = side === "input" ? "argument" : "output field";
  const describe = ({ path, what }: Problem) =>
    `${path.length > 0 ? `${noun} ${path.join(".").replaceAll(".[]", "[]")}` : `the ${side}`} ${what}`;
  const problems = breakingChanges(side, old, now);
  const broken = new Set(problems.map(({ path }) => path[0]));
  const [before, after] = [propertiesOf(old), propertiesOf(now)];
  const others = differingKeys(before, after)
    .filter((name) => !broken.has(name))
    .map((name) =>
      compatible(`${noun} ${name} ${Object.hasOwn(before, name) ? "changed" : "was added"}`),
    );
  const differences = [...problems.map(describe).map(breaking), ...others];
  return differences.length > 0 ? differences : [compatible(`the ${side} schema changed`)];
}

function propertiesOf(schema: unknown): Fields {
  const properties = own(schema, "properties");
  return isFields(properties) ? properties : {};
}

export function describeChanges(changes: Change[], file: string): string {
  if (changes.length === 0) return `The server offers what ${file} records.`;
  const lines = changes.map(
    ({ breaking, subject, message }) =>
      `${breaking ? "Breaking  " : "Compatible"}  ${subject}: ${message}`,
  );
  const count = changes.filter(({ breaking }) => breaking).length;
  const summary = `${counted(changes.length, "change")} since ${file}, ${count || "none"} breaking. To accept ${changes.length === 1 ? "it" : "them"}, run inspect --snapshot again.`;
  return printable([...lines, "", summary].join("\n"));
}
