import { basename } from "node:path";
import validatePackageName from "validate-npm-package-name";
import { CLIENT_IDS } from "../clients/ids.ts";
import { serverNameProblem as clientNameProblem } from "../clients/names.ts";
import type { LanguageId } from "../languages/project.ts";
import { withoutAccents } from "../util/case.ts";
import { WINDOWS_DEVICE } from "../util/files.ts";

const OWN_NPM_DEPENDENCIES = ["esbuild", "jose", "tsx", "typescript", "zod"];

/** Letter case and spaces carry no meaning in a name. */
export function normalizeName(typed: string): string {
  return typed.trim().toLowerCase().replace(/\s+/g, "-");
}

/** Why npm, Python, Windows or a client cannot take this name, if one cannot. */
export function projectNameProblem(name: string, language: LanguageId): string | undefined {
  if (!/^[a-z\d]([a-z\d_-]*[a-z\d])?$/.test(name)) {
    return "A name takes only the letters a to z, digits, hyphens and underscores, with a letter or digit at each end.";
  }
  if (WINDOWS_DEVICE.test(name)) return `Windows reserves the name "${name}" for a device.`;
  const forClients = clientNameProblem(name, CLIENT_IDS);
  if (forClients || language === "python") return forClients;
  if (OWN_NPM_DEPENDENCIES.includes(name))
    return `The project depends on a package named "${name}".`;
  const { errors = [], warnings = [] } = validatePackageName(name);
  const [refusal] = [...errors, ...warnings];
  return refusal && `npm refuses the name: ${refusal}.`;
}

/** A valid name that is plainly the folder's, or nothing where that would take a guess. */
export function nameFromFolder(dir: string, language: LanguageId): string | undefined {
  const plain = withoutAccents(basename(dir)).toLowerCase().replace(/['’]/g, "");
  if (/(?![a-z\d])[\p{L}\p{N}]/u.test(plain)) return undefined;
  const name = plain.replace(/[^a-z\d_]+/g, "-").replace(/^[-_]+|[-_]+$/g, "");
  return [name, `${name}-server`].find((candidate) => !projectNameProblem(candidate, language));
}

/** Why Windows cannot make this folder, if it cannot. */
export function windowsFolderProblem(dir: string): string | undefined {
  const part = dir
    .replace(/^[a-z]:/i, "")
    .split(/[\\/]/)
    .find((name) => WINDOWS_DEVICE.test(name) || /[<>:"|?*\p{Cc}]|[^.][. ]$/u.test(name));
  return part && `Windows cannot have a folder named "${part}".`;
}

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
