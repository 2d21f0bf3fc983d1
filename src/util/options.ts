import { orElse, UsageError } from "./errors.ts";

/** An option, described once for the parser, the help and the repeat command. */
export interface OptionSpec {
  description: string;
  /** Its value's placeholder, such as `<list>`. A switch has none. */
  value?: string;
  short?: string;
  /** A switch that is on unless `--no-NAME` is given. */
  negated?: boolean;
  /** The key of an option that it cannot go with. */
  conflicts?: string;
  parse?(typed: string, earlier: never): unknown;
  /** What to type for a parsed value, one item for each time that the flag is repeated. */
  format?(value: never): string[];
}

/** Each option's flag is its key in kebab case. */
export type OptionTable = Record<string, OptionSpec>;

/** What a table of options parses to. */
export type FlagsOf<Table> = { [Key in keyof Table]?: ValueOf<Table[Key]> };

type ValueOf<Spec> = Spec extends { parse(...args: never[]): infer Parsed }
  ? Parsed
  : Spec extends { value: string }
    ? string
    : boolean;

export const flagOf = (key: string, { negated }: Partial<OptionSpec> = {}) =>
  `--${negated ? "no-" : ""}${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** The words that parse to these flags, in their order. */
export function optionWords<Table extends OptionTable>(
  table: Table,
  flags: FlagsOf<Table>,
): string[] {
  return Object.entries(flags).flatMap(([key, value]) => {
    const spec = table[key];
    if (!spec || value === undefined) return [];
    const flag = flagOf(key, spec);
    if (typeof value === "boolean") return value === !spec.negated ? [flag] : [];
    const texts = spec.format?.(value as never) ?? [[value].flat().join(",")];
    return texts.filter(Boolean).flatMap((text) => [flag, text]);
  });
}

const loosely = (text: string) => text.toLowerCase().replace(/[\s_-]+/g, "");

/** Parses a flag that takes one of `values`, in any letter case, with `-`, `_` or spaces. */
export function oneOf<Value extends string>(flag: string, values: readonly Value[]) {
  return (typed: string): Value => {
    const value = values.find((candidate) => loosely(candidate) === loosely(typed));
    if (value !== undefined) return value;
    throw new UsageError(`${flag} does not take "${typed}".`, `Choose from: ${values.join(", ")}.`);
  };
}

/**
 * Parses a flag whose items are comma-separated or repeated. PowerShell turns the commas into
 * spaces, so text is split there too if it is no single item, or if `several` matches it.
 */
export function listOf<Item>(parseItem: (typed: string) => Item, several?: RegExp) {
  const parseText = (text: string): Item[] => {
    const whole = several?.test(text) ? undefined : orElse(() => [parseItem(text)], undefined);
    return whole ?? text.split(/\s+/).map((word) => parseItem(word));
  };
  return (typed: string, earlier: Item[] = []): Item[] => {
    const texts = typed.split(",").map((text) => text.trim());
    return [...new Set([...earlier, ...texts.filter(Boolean).flatMap(parseText)])];
  };
}

/** Parses a flag that is repeated, and whose values may hold commas. */
export function repeated<Item>(parseItem: (typed: string) => Item) {
  return (typed: string, earlier: Item[] = []): Item[] => [...earlier, parseItem(typed)];
}

export type Pair = [name: string, value: string];

export interface ArgumentSpec {
  /** `<required>` or `[optional]`. */
  name: string;
  description: string;
  parse?(typed: string): string;
}
