// Finds what is known to look like a secret. For text in which most words are not, such as a log.
import { isSecretSetting, WHOLE_REFERENCE } from "./names.ts";

const WELL_KNOWN_TOKEN =
  /\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_|AKIA|AIza|eyJ)[\w.-]{16,}/g;
const URL_PASSWORD = /(?<=:\/\/[^/:@\s]{0,256}:)[^/\s]+(?=@)/g;
const AFTER_SCHEME = /(?<=\b(?:Bearer|Basic|Authorization: ?token) )[^\s"'\\]+/gi;
const SCHEME = /^(?:Bearer|Basic|token)(?: +|$)/i;
/** A name and its value: bare, in quotes as in JSON (which may itself be quoted), and a JSON number. */
const ASSIGNMENTS = [
  // A header as one argument, which mcp-remote advises to write without a space.
  /^(?<name>x-[\w-]+|api-?key|authorization|private-token):(?=(?<value>\S.{0,4096}))/dgi,
  /(?<![\w-])(?<name>[\w-]+)(?:=|: +)(?!\\?["'])(?=(?<value>[^&;\s"']{1,4096}))/dg,
  /(?<![\w-])(?<name>[\w-]+)\\?["']?\s*[:=]\s*(?=(?<quote>\\?["'])(?<value>(?:\\.|[^\\])*?)\k<quote>)/dg,
  /(?<![\w-])(?<name>[\w-]+)\\?["']\s*:\s*(?=(?<value>\d+|\[\s*"[^\]]{1,4096}\]))/dg,
];

/** Letters and digits that look random. A UUID or a slug is broken up too often to count. */
const isOpaque = (word: string) =>
  word.split(/[^A-Za-z0-9]/).some((run) => run.length >= 20 && /\d/.test(run) && /\D/.test(run));

type Found = { secret: string; start: number };

export function findSecrets(text: string): Found[] {
  const matchesOf = (...patterns: RegExp[]) => patterns.flatMap((one) => [...text.matchAll(one)]);
  const assigned = matchesOf(...ASSIGNMENTS).flatMap(({ groups, indices }) => {
    const { name = "", value = "" } = groups ?? {};
    if (!isSecretSetting(name, value)) return [];
    const isOnlyScheme = /auth/i.test(name) && value.replace(SCHEME, "") === "";
    const start = indices?.groups?.value?.[0] ?? 0;
    return isOnlyScheme ? [] : { secret: value, start };
  });
  // Webhooks and some hosted servers have a key in their path.
  const origin = text.match(/^https?:\/\/[^/?]+/)?.[0];
  const inPath = origin
    ? matchesOf(/[^/?&=]+/g).filter((part) => part.index > origin.length && isOpaque(part[0]))
    : [];
  const marked = [...matchesOf(WELL_KNOWN_TOKEN, URL_PASSWORD, AFTER_SCHEME), ...inPath];
  return [...assigned, ...marked.map((match) => ({ secret: match[0], start: match.index }))].filter(
    ({ secret }) => !WHOLE_REFERENCE.test(secret),
  );
}

/** The parts of a word, a value or a URL that look like secrets. */
export function secretsInText(text: string): string[] {
  return findSecrets(text).map(({ secret }) => secret);
}

/** Whether a variable or a header looks like a secret. */
export function isSecret(name: string, value: string): boolean {
  const isPath = /^([A-Za-z]:)?[\\/.~]/.test(value);
  return (
    isSecretSetting(name, value) || secretsInText(value).length > 0 || (!isPath && isOpaque(value))
  );
}

/** The values among variables or headers that must never be shown, and the secrets inside them. */
export function secretsIn(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value = ""]) => {
    const isWorkingFolder = /^(OLD)?PWD$/.test(name) && /^([A-Za-z]:)?[\\/]/.test(value);
    return !isWorkingFolder && isSecret(name, value) ? [value, ...secretsInText(value)] : [];
  });
}
