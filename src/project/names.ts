import { basename } from "node:path";
import { CLIENT_IDS } from "../clients/ids.ts";
import { serverNameProblem } from "../clients/names.ts";
import type { Language } from "../languages/language.ts";
import { withoutAccents } from "../util/case.ts";
import { WINDOWS_DEVICE } from "../util/files.ts";

/** Letter case and spaces carry no meaning in a name. */
export function normalizeName(typed: string): string {
  return typed.trim().toLowerCase().replace(/\s+/g, "-");
}

/** Why npm, Python, Windows or a client cannot take this name, if one cannot. */
export function projectNameProblem(name: string, language: Language): string | undefined {
  if (!/^[a-z\d]([a-z\d_-]*[a-z\d])?$/.test(name)) {
    return "A name takes only the letters a to z, digits, hyphens and underscores, with a letter or digit at each end.";
  }
  if (WINDOWS_DEVICE.test(name)) return `Windows reserves the name "${name}" for a device.`;
  return serverNameProblem(name, CLIENT_IDS) ?? language.nameProblem?.(name);
}

/** A valid name that is plainly the folder's, or nothing where that would take a guess. */
export function nameFromFolder(dir: string, language: Language): string | undefined {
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
