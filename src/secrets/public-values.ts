// Tells whether one value, taken whole, is plainly public.
import { isSecretName, settingWords } from "./names.ts";
import { COMMON_VALUES, IDENTIFIED, SETTING_NAMES } from "./vocabulary.ts";

const NAMES_A_PACKAGE = /^(package|from|with|image|model|host|addr|address|server)$/;

/**
 * What a value's name or place says of it. An `operand` follows no flag, as a subcommand does, and
 * an `unknown` has a name that says nothing.
 */
export type Role = "secret" | "unknown" | "operand" | "setting" | "package" | "identifier";

/** A name whose last word is joined to the one before, as in PYTHONPATH and PGHOST. */
const JOINED_SETTING = /[a-z](?:path|dir|host|user|database|encoding|config)$/;

export function roleOf(name: string): Role {
  const words = settingWords(name).split("_").filter(Boolean);
  const [last = "", before = ""] = words.toReversed();
  const isIn = (set: Set<string>) => set.has(last) || set.has(last.replace(/s$/, ""));
  if (/^(ids?|ref)$/.test(last) && IDENTIFIED.has(before)) return "identifier";
  if (NAMES_A_PACKAGE.test(last)) return "package";
  if (JOINED_SETTING.test(last)) return "setting";
  // A secret's name gets this far only with an ordinary value, as in SORT_KEY=name.
  return isIn(SETTING_NAMES) || isSecretName(name) ? "setting" : "unknown";
}

/** Other alphabets count as lowercase. Unicode properties would take long to compile at each start. */
export const inAscii = (text: string) => text.replace(/[\u00c0-\u1fff]|[\u3040-\ud7ff]/g, "o");

const LONGEST_WORD = 24;
const CAMEL_CASE = /^[A-Z]{0,5}[a-z]*(?:[A-Z][a-z]{2,})*[A-Z]{0,4}$|^[A-Z]+$/;
const UNPRONOUNCEABLE = /^(?=.{10}).*[b-df-hj-np-tv-xz]{6}/i;
const HEXADECIMAL = /^(?=.*\d)[\da-f]{6,}$/i;

/** Letters as people write them, with one short number at most: `neo4j`, `NoProfile`, `2024`. */
function isWord(run: string): boolean {
  if (/^\d{0,8}$/.test(run)) return true;
  if (run.length > LONGEST_WORD || HEXADECIMAL.test(run)) return false;
  const letters = run.replace(/\d{1,3}/, "");
  return CAMEL_CASE.test(letters) && !UNPRONOUNCEABLE.test(letters);
}

/** Whether nothing in the text looks random. */
export const isReadable = (text: string) =>
  inAscii(text)
    .split(/[^A-Za-z\d]/)
    .every(isWord);

const PATH_START =
  /^(?:(?:\.\.?|~|\$\{[\w:]+\}|\{env:\w+\}|\$[A-Z_]+|%\w+%)(?:[\\/]|:\/|$)|[A-Za-z]:[\\/]|\\\\\w)/;
/** Base64 may begin with a slash too, so the first folder has to be a word. */
const ROOT_FOLDER = /^\/(?:[a-z\d._-]*|[A-Z][a-z]+)(?=$|[/:,; ])/;
/** A colon may separate two paths, or come before a mount's mode. */
const MORE_THAN_A_PATH = /[=?\n\r]|\s-+\w|:\/\/|:(?![\\/$]|(?:ro|rw|z|Z|cached)$)/;

export function isPath(text: string): boolean {
  const root = text.match(ROOT_FOLDER)?.[0];
  const startsAsPath = PATH_START.test(text) || (root !== undefined && isReadable(root));
  return startsAsPath && !MORE_THAN_A_PATH.test(text.replace(/\{env:/g, "{"));
}

/** Forms of value that are always public. */
const FORMS = [
  // One character.
  /^.$/,
  // A port, a count, a duration or a size.
  /^-?\d{1,5}(?:\.\d{1,3})?(?:ms|[smhd%]|[kmg]i?b?|x\d{1,5})?$/i,
  // A version or an IPv4 address, with the ports of a mapping.
  /^v?\d{1,4}(?:\.\d{1,4}){1,3}(?:\/\d{1,2}|(?::\d{1,5}){1,2})?$/,
  /^(?:localhost|\[::1?\]|\d{1,5})?:\d{1,5}(?:\/tcp|\/udp)?$/,
  // A date, a locale and a cloud's region.
  /^\d{4}-\d\d-\d\d(?:-preview)?$/,
  /^(?:[a-z]{2}[_-][A-Z]{2}|C)(?:\.(?:UTF-8|utf8))?$/,
  /^[a-z]{2,12}-(?:north|south|east|west|central){1,2}-?\d$/,
  // The Git alias in a portable entry.
  /^alias\.from-root=![\w.+-]{1,24}$/,
  // A time zone.
  /^(?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US)\/[A-Z][\w/+-]{1,30}$/,
  // A host name.
  /^(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,12}:(?:\d{2,5}|host-gateway)$/,
  /^(?:[a-z\d-]{1,63}\.){1,8}(?:com|org|net|edu|gov|io|ai|co|dev|app|cloud|tech|uk|de|eu|local|localhost|internal|lan|test|example)(?::\d{1,5})?$/,
];

/** Forms of value that are public unless they look random. */
const READABLE_FORMS = [
  // A file's name.
  /^[\w./\\@-]+\.(?:[cm]?[jt]s|py|jar|dll|exe|sh|csproj|jsonc?|ya?ml|toml|ini|conf|env|txt|md|csv|log|db|sqlite3?|duckdb|pem|crt|sock)$/,
  /^\.env(?:\.\w+)?$/,
  // A variable's name.
  /^[A-Z]+(?:_[A-Z]+)+$/,
  // An object in a Python module, and SQLite's database in memory.
  /^[\w/-]+(?:\.\w+)+:(?:app|mcp|main|server)$|^:memory:$/,
  // A media type, and a named volume with its mount point.
  /^(?:application|text|image)\/[a-z.+-]+$/,
  /^[a-z][\w.-]*:\/[a-z][\w./-]*(?::r[ow])?$/,
];

const VERSION =
  /(?:@|[=~>]=)(?:[\^~v]?\d{1,4}(?:\.[\w.+-]{1,24})?|latest|next|beta|alpha|canary)$|(?<=^github:[\w./-]{1,128})#[\w.-]{1,64}$/;
const IMAGE_TAG =
  /:(?:v?\d{1,5}(?:[.-][\w.-]{1,24}|b)?|latest|stable|main|dev|local|edge|alpine|slim)$/;
const PRERELEASE = /(?<=\.\d{1,3})(?:a|b|rc)\d{1,3}$/;
const PINNED =
  /\d\.\d|latest$|^:(?:stable|main|dev|local|edge|alpine|slim)$|^[:@]\d\d?(?:-[a-z]+)?$/;
const DIGEST = /@sha256:[\da-f]{64}$/;
const PACKAGE_NAME =
  /^(?:npm:|jsr:|github:)?@?\w[\w.-]*(?::\d{1,5}(?=\/))?(?:\/[\w.-]+)*(?:\[[\w,-]+\])?$/;
const SCOPED = /^(?:npm:|jsr:)?@[\w.-]+\//;
const NAMES_MCP = /(?:^|[\W_])mcp(?:$|[\W_])/;

/** A package, a module or an image, with or without a version. */
function isPackage(text: string, role: Role): boolean {
  const unpinned = text.replace(DIGEST, "").replace(VERSION, "");
  const name = unpinned.replace(unpinned.includes("/") ? /:[\w.-]+$/ : IMAGE_TAG, "");
  const words = text.replace(DIGEST, "").replace(PRERELEASE, "");
  if (!PACKAGE_NAME.test(name) || !isReadable(words)) return false;
  if (role === "package" || SCOPED.test(name)) return true;
  if (NAMES_MCP.test(name) && (role !== "unknown" || !/\d/.test(name))) return true;
  // `Summer@2024` and `ann:1234` have this form too.
  const isPinned = PINNED.test(text.slice(name.length));
  return isPinned || (role === "operand" && name.includes("/"));
}

const SUBCOMMAND = /^[a-z]{1,15}(?:[._-][a-z]{1,15})*(?::(?:mcp|serve|start|stdio))?$/;
const SSH_TARGET = /^[a-z]+@[a-z\d-]+(?:\.[a-z\d-]+)+$/;
const LABEL = /^[\w ./\\*()-]+(?::\*)?$/;
const EMAIL = /^[\w.+-]+@[\w-]+(?:\.[\w-]+)+$/;

function fitsRole(text: string, role: Role): boolean {
  if (role === "operand")
    return (SUBCOMMAND.test(text) || SSH_TARGET.test(text)) && isReadable(text);
  if (role === "identifier") return /^[\w.-]{1,40}$/.test(text);
  if (role !== "setting" && role !== "package") return false;
  const isLabel = (LABEL.test(text) && !/\s-+\w/.test(text)) || EMAIL.test(text);
  return /^\d{1,10}$/.test(text) || (isLabel && isReadable(text));
}

export function isPublicValue(value: string, role: Role): boolean {
  const text = inAscii(value);
  return (
    COMMON_VALUES.has(text.toLowerCase()) ||
    isPath(text) ||
    FORMS.some((form) => form.test(text)) ||
    (READABLE_FORMS.some((form) => form.test(text)) && isReadable(text)) ||
    isPackage(text, role) ||
    fitsRole(text, role)
  );
}
