import { readTemplate } from "../../draft/templates.ts";
import type { ProjectAnswers } from "../language.ts";

/** The standard library's modules of more than one word. */
const STANDARD_MODULES = ["py_compile", "pydoc_data", "sre_compile", "sre_constants", "sre_parse"];

/**
 * The import package of a Python project. It comes first on the import path, so it must not hide a
 * module: a keyword, `json`, `mcp`, or the `stripe` that a server named stripe will install. Those are
 * single words, but for `taken`, the distributions that we install.
 */
export function pythonPackage(name: string, taken: string[]): string {
  const module = name.replace(/[-_]+/g, "_").replace(/^(?=\d)/, "mcp_");
  const clashes =
    !module.includes("_") ||
    STANDARD_MODULES.includes(module) ||
    taken.includes(module.replaceAll("_", "-"));
  return clashes ? `${module}_server` : module;
}

export function testedPythonVersions(): Record<string, string> {
  const pins = readTemplate("python/constraints.txt").matchAll(/^([\w.-]+)==(\S+)/gm);
  return Object.fromEntries([...pins].map(([, name, version]) => [name, version]));
}

export function pythonTemplateValues({ name, workspace }: ProjectAnswers) {
  const versions = testedPythonVersions();
  const module = pythonPackage(name, Object.keys(versions));
  return {
    package: module,
    distribution: module.replaceAll("_", "-"),
    versions,
    exampleEntry: {
      command: `/path/to/${workspace ? "workspace" : "project"}/.venv/bin/python`,
      script: "/path/to/project/src/launch.py",
    },
  };
}
