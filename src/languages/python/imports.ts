import { posix } from "node:path";
import type { Project } from "../language.ts";

/** `import a, b` and `from a import b`, whose names may be in parentheses over several lines. */
const IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]*(\([^()]*\)|(?:\\\n|.)+)/gm;

export function pythonImports({ draft }: Project, path: string): string[] {
  return [...(draft.peek(path) ?? "").matchAll(IMPORT)].flatMap(([, from = "", list = ""]) => {
    const dots = from.match(/^\.*/)?.[0].length ?? 0;
    const start = dots > 0 ? posix.join(path, "../".repeat(dots)) : "src";
    const base = posix.join(start, ...from.split("."));
    const names = list
      .replace(/#.*/g, "")
      .split(",")
      .flatMap((item) => item.match(/[\w.]+/) ?? []);
    // A name may be a module, or only something in one.
    const modules = [base, ...names.map((name) => posix.join(base, ...name.split(".")))];
    return modules.map((module) => `${module}.py`);
  });
}
