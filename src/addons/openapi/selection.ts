// Which operations become tools.

import { UsageError } from "../../util/errors.ts";
import type { Operation } from "./read/operations.ts";

export const EVERYTHING = "*";

/** What one run asked for. They apply in order, so a later run adds to the earlier ones or takes away. */
export interface OperationChoice {
  include: string[];
  exclude: string[];
  allowWrites: boolean;
}

/** A document's operations, which can be looked up by id, tool name, tag or path. */
export class Catalog {
  readonly operations: Operation[];
  /** Tools' names, by operations' keys. */
  readonly names: Map<string, string>;
  readonly #byLabel = new Map<string, Operation[]>();
  readonly #present: Set<string>;

  /** `present` has the keys of those that are tools already. */
  constructor(operations: Operation[], names: Map<string, string>, present: string[] = []) {
    this.#present = new Set(present);
    this.operations = operations;
    this.names = names;
    for (const operation of operations) {
      const path = operation.path.replace(/^\/?/, "/");
      const words = [operation.id, names.get(operation.key) ?? "", ...operation.tags];
      const labels = [path, `${operation.method} ${path}`, ...words, ...words.map(loosely)];
      for (const label of new Set(labels.map((text) => text.toLowerCase()))) {
        const group = this.#byLabel.get(label) ?? [];
        group.push(operation);
        this.#byLabel.set(label, group);
      }
    }
  }

  /** A pattern is an operation's id, a tool's name, a tag, or a path with or without a method. */
  matching(pattern: string, flag: "--include" | "--exclude" = "--include"): Operation[] {
    const label = pattern.toLowerCase().replace(/^([a-z]+)\s+\//, "$1 /");
    const isPath = /^([a-z]+ )?\//.test(label);
    if (!label.includes("*")) {
      return (
        this.#byLabel.get(label) ?? (isPath ? undefined : this.#byLabel.get(loosely(pattern))) ?? []
      );
    }
    const glob = label
      .replace(/[\\^$.+?()[\]{}|]/g, "\\$&")
      .replace(/\/\*\*$|\*+/g, (stars) => (stars.startsWith("/") ? "(/.*)?" : ".*"));
    const matcher = new RegExp(`^${glob}$`, "s");
    // `post*` may be meant for the tag posts, so it brings in no POST that is not a tool yet.
    const takesMethods = flag === "--exclude" || /^([a-z]+|\*) /.test(label);
    const found = [...this.#byLabel]
      .filter(([text]) => matcher.test(text))
      .flatMap(([text, group]) =>
        takesMethods || !/^[a-z]+ \//.test(text)
          ? group
          : group.filter(({ key }) => this.#present.has(key)),
      );
    return [...new Set(found)];
  }
}

/** `listPets`, `list_pets` and `List pets` are the same. */
const loosely = (text: string) => text.toLowerCase().replace(/[\s_./-]+/g, "");

/** A word, or a method with its path. */
const PATTERN = /(?:\b(?:get|post|put|patch|delete|head|options)\s+(?=\/))?\S+/gi;

/** PowerShell turns a list's commas into spaces, and a tag may hold spaces too. */
export function separated(catalog: Catalog, patterns: string[]): string[] {
  const isKnown = (pattern: string) => catalog.matching(pattern, "--exclude").length > 0;
  return patterns.flatMap((pattern) => {
    const parts = pattern.match(PATTERN) ?? [];
    return !isKnown(pattern) && parts.every(isKnown) ? parts : pattern;
  });
}

export function select(catalog: Catalog, choices: OperationChoice[]): Operation[] {
  const chosen = new Set<Operation>();
  for (const { include, exclude, allowWrites } of choices) {
    for (const operation of include.flatMap((pattern) => catalog.matching(pattern))) {
      if (operation.readOnly || allowWrites) chosen.add(operation);
    }
    for (const operation of exclude.flatMap((pattern) => catalog.matching(pattern, "--exclude"))) {
      chosen.delete(operation);
    }
  }
  return catalog.operations.filter((operation) => chosen.has(operation));
}

/** The earlier choices, and then this run's, whose `include` may be empty. */
export function withChoice(earlier: OperationChoice[], choice: OperationChoice): OperationChoice[] {
  const { include, exclude, allowWrites } = choice;
  if (earlier.length === 0)
    return [{ ...choice, include: include.length > 0 ? include : [EVERYTHING] }];
  // By itself, --allow-writes widens what was chosen before.
  const before =
    allowWrites && include.length === 0 ? earlier.map((one) => ({ ...one, allowWrites })) : earlier;
  if (include.length + exclude.length === 0) return before;
  return [...before.filter((one) => JSON.stringify(one) !== JSON.stringify(choice)), choice];
}

/** A typo in a pattern would otherwise add nothing, or leave in what was meant to stay out. */
export function checkPatterns(
  catalog: Catalog,
  { include, exclude, allowWrites }: OperationChoice,
): void {
  for (const [flag, patterns] of [
    ["--include", include],
    ["--exclude", exclude],
  ] as const) {
    for (const pattern of patterns) {
      const found = catalog.matching(pattern, flag);
      if (found.length === 0) {
        throw new UsageError(
          `${flag} "${pattern}" matches no operation's id, tag or path.`,
          describeGroups(catalog.operations),
        );
      }
      if (flag === "--include" && !allowWrites && !found.some(({ readOnly }) => readOnly)) {
        throw new UsageError(
          `--include "${pattern}" matches only operations that change data, such as ${found[0]?.key}.`,
          "Add --allow-writes to let a model call them.",
        );
      }
    }
  }
}

const MOST_GROUPS = 100;

/** Tags with their counts, or the first parts of paths where there is no tag. */
export function describeGroups(operations: Operation[]): string {
  const counts = new Map<string, number>();
  for (const { tags, path } of operations) {
    const groups = tags.length > 0 ? tags : [`/${path.split("/").find(Boolean) ?? ""}*`];
    for (const group of groups) counts.set(group, (counts.get(group) ?? 0) + 1);
  }
  const groups = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([group, count]) => `${group} (${count})`);
  const rest = groups.length > MOST_GROUPS ? `, and ${groups.length - MOST_GROUPS} more` : "";
  return `Tags and paths, with their counts: ${groups.slice(0, MOST_GROUPS).join(", ")}${rest}.`;
}
