import { isSecret, secretsInText } from "../secrets/patterns.ts";
import { UsageError } from "../util/errors.ts";
import { sentenceOf } from "./feature/parameters.ts";

/** These steer the server's own process, and a shell's value must not be copied into a project. */
const SYSTEM_VARIABLE =
  /^(PATH|HOME|USER|SHELL|PWD|LANG|TERM|TMPDIR|NODE_(OPTIONS|ENV|PATH)|PYTHON(PATH|HOME))$/;

/** Whether a value was typed with a name, or in its place. Real names have few digits. */
export function holdsValue(typed: string): boolean {
  if (typed.includes("=")) return true;
  const digits = typed.match(/\d/g)?.length ?? 0;
  return digits >= 3 ? isSecret("", typed) : digits > 0 && secretsInText(typed).length > 0;
}

/** The variable for a name in any style. Its errors do not repeat what was typed. */
export function variableName(typed: string, noun: string, example: string): string {
  const name = typed
    .trim()
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[\s-]+/g, "_")
    .toUpperCase();
  if (!/^[A-Z][A-Z\d_]*$/.test(name))
    throw new UsageError(
      `A ${noun}'s name is a letter, then letters, digits and underscores, as in ${example}.`,
    );
  if (SYSTEM_VARIABLE.test(name))
    throw new UsageError(`${name} belongs to the system, and cannot be a ${noun}'s name.`);
  return name;
}

/** Whoever installs a bundle sees it beside the field. */
export const usualDescription = (name: string) =>
  `${sentenceOf(name).replace(/\b(api|url)\b/gi, (word) => word.toUpperCase())}.`;

export const descriptionOption = {
  value: "<text>",
  description: "what it is, for the settings module, .env.example and whoever installs a bundle",
  parse: (typed: string) => typed.replace(/[\s\p{Cc}]+/gu, " ").trim(),
};
