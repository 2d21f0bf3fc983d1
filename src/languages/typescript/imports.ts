import { posix } from "node:path";
import type { Project } from "../language.ts";
import { exportsOf, REGISTRY } from "./registry.ts";

/** The names in braces, if there are any, and the relative path. */
const RELATIVE_IMPORT =
  /(?:\{([^{}]*)\}\s*)?\b(?:from|import|require)\s*(?:\(\s*)?["'`](\.[^"'`\n]*)["'`]/g;
const COMMENT_LINE = /^[ \t]*(?:\/\/|\*).*/gm;

const resolved = (importer: string, specifier: string) =>
  posix.join(posix.dirname(importer), `${specifier.replace(/\.[jt]s$/, "")}.ts`);

export function typescriptImports({ draft }: Project, path: string): string[] {
  const code = (draft.peek(path) ?? "").replace(COMMENT_LINE, "");
  return [...code.matchAll(RELATIVE_IMPORT)].flatMap(([, names = "", specifier = ""]) => {
    const module = resolved(path, specifier);
    if (module !== REGISTRY) return module;
    // A feature that is taken from the registry by name is imported too.
    const exported = exportsOf(draft.peek(REGISTRY) ?? "");
    const sources = (names.match(/[\w$]+/g) ?? []).flatMap((name) => exported.get(name) ?? []);
    return [module, ...sources.map((source) => resolved(REGISTRY, source))];
  });
}
