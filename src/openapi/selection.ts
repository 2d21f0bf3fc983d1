// Which operations become tools.
import { UsageError } from "../errors.ts";
import { snakeCase } from "../scaffold/case.ts";
import type { Operation } from "./operations.ts";

export const EVERYTHING = "*";

/** What one run asked for. They apply in order, so a later run adds to the earlier ones or takes away. */
export interface Choice {
  include: string[];
  exclude: string[];
  allowWrites: boolean;
}

export interface Catalog {
  operations: Operation[];
  /** Tools' names, by operations' keys. */
  names: Map<string, string>;
}

/** A pattern is an operation's id, a tool's name, a tag, or a path with or without a method. */
export function matching({ operations, names }: Catalog, pattern: string): Operation[] {
  const [, method, path] = pattern.match(/^(?:([a-z]+)\s+)?(\/.*)$/is) ?? [];
  const glob = (path ?? pattern)
    .replace(/[\\^$.+?()[\]{}|]/g, "\\$&")
    .replace(/\/\*\*$|\*+/g, (stars) => (stars.startsWith("/") ? "(/.*)?" : ".*"));
  const matcher = new RegExp(`^${glob}$`, "is");
  const loose = !pattern.includes("*") && /^[ -~]+$/.test(pattern) && snakeCase(pattern);
  return operations.filter((operation) => {
    const labels = [operation.id, names.get(operation.key) ?? "", ...operation.tags];
    if (path === undefined) {
      return labels.some((label) => matcher.test(label) || (loose && snakeCase(label) === loose));
    }
    const isMethod = !method || method.toUpperCase() === operation.method;
    return isMethod && matcher.test(operation.path.replace(/^\/?/, "/"));
  });
}

export function select(catalog: Catalog, choices: Choice[]): Operation[] {
  const chosen = new Set<Operation>();
  for (const { include, exclude, allowWrites } of choices) {
    for (const operation of include.flatMap((pattern) => matching(catalog, pattern))) {
      if (operation.readOnly || allowWrites) chosen.add(operation);
    }
    for (const operation of exclude.flatMap((pattern) => matching(catalog, pattern))) {
      chosen.delete(operation);
    }
  }
  return catalog.operations.filter((operation) => chosen.has(operation));
}

/** The earlier choices, and then this run's, whose `include` may be empty. */
export function withChoice(earlier: Choice[], choice: Choice): Choice[] {
  const { include, exclude, allowWrites } = choice;
  if (earlier.length === 0)
    return [{ ...choice, include: include.length > 0 ? include : [EVERYTHING] }];
  // By itself, --allow-writes widens what was chosen before.
  const before =
    allowWrites && include.length === 0 ? earlier.map((one) => ({ ...one, allowWrites })) : earlier;
  if (include.length + exclude.length === 0) return before;
  return [...before.filter((one) => JSON.stringify(one) !== JSON.stringify(choice)), choice];
}

/** A slip in a pattern would otherwise add nothing, or leave in what was meant to stay out. */
export function checkPatterns(catalog: Catalog, { include, exclude, allowWrites }: Choice): void {
  for (const [flag, patterns] of [
    ["--include", include],
    ["--exclude", exclude],
  ] as const) {
    for (const pattern of patterns) {
      const found = matching(catalog, pattern);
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
