import { Option } from "commander";
import { UsageError } from "./errors.ts";

export const yesFlag = () => new Option("-y, --yes", "ask nothing, and take the defaults");
export const jsonFlag = () => new Option("--json", "print the result as one JSON document");
export const dryRunFlag = (description = "show what would change, and write nothing") =>
  new Option("--dry-run", description);

const loosely = (text: string) => text.toLowerCase().replace(/[\s_-]+/g, "");

/** Parses a flag that takes one of `values`, in any letter case, with `-`, `_` or spaces. */
export function oneOf<Value extends string>(flag: string, values: readonly Value[]) {
  return (typed: string): Value => {
    const value = values.find((candidate) => loosely(candidate) === loosely(typed));
    if (value !== undefined) return value;
    throw new UsageError(`${flag} does not take "${typed}".`, `Choose from: ${values.join(", ")}.`);
  };
}

/** Parses a flag whose items are comma-separated or repeated. */
export function listOf<Item>(parseItem: (typed: string) => Item) {
  return (typed: string, earlier: Item[] = []): Item[] => {
    const items = typed.split(",").map((item) => item.trim());
    return [...new Set([...earlier, ...items.filter(Boolean).map(parseItem)])];
  };
}

/** Parses a flag that is repeated, and whose values may hold commas. */
export function repeated<Item>(parseItem: (typed: string) => Item) {
  return (typed: string, earlier: Item[] = []): Item[] => [...earlier, parseItem(typed)];
}
