// Reads a project's settings module without running it. Its owner may have reshaped it in any way.
import type { LanguageId } from "../languages/project.ts";

export interface DeclaredSetting {
  name: string;
  secret: boolean;
}

export interface SettingsModule {
  settings: DeclaredSetting[];
  /** False where there may be more: the list was not found, or it takes in another one. */
  isComplete: boolean;
  /** Where a new setting can go, and how it is indented. */
  insertion?: { offset: number; indent: string };
}

interface List {
  /** The code of each entry. */
  entries: string[];
  inherits: boolean;
  insertion: SettingsModule["insertion"];
}

const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const TEMPLATE_LITERAL = "`[^`]*`";
const REGEX_ARGUMENT = String.raw`(?<=[(=] ?)/(?:\\.|[^/\\\n])+/`;

const SYNTAX: Record<LanguageId, { prose: RegExp; findList(code: string): List | undefined }> = {
  typescript: {
    prose: new RegExp(
      String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))|${QUOTED}|${TEMPLATE_LITERAL}|${REGEX_ARGUMENT}`,
      "g",
    ),
    findList: findZodObject,
  },
  python: {
    prose: new RegExp(`(?<comment>#.*)|"""[^]*?"""|'''[^]*?'''|${QUOTED}`, "g"),
    findList: findPydanticModel,
  },
};

const ZOD_OBJECT = /\bconst\s+Settings\s*=\s*z\s*\.(?:object|strictObject|looseObject)\(\s*\{/;
const ZOD_COMBINATION = /\.(?:extend|safeExtend|merge|and|or)\(/;
const PYDANTIC_MODEL = /^class Settings\(([^)]*)\):/m;
const PLAIN_BASE = /^\s*(?:(?:pydantic\.)?Base(?:Model|Settings)\s*$|\w+\s*=|$)/;
const FIELD = /^\s*["']?([A-Za-z_]\w*)["']?\s*:(.*)/s;
/** A field of any object or class in the module, if it is named like a variable. */
const ANY_FIELD = /\b([A-Z][A-Z\d_]*)["']?[ \t]*:([^,:;=]*)/g;
const DEFINITION = /^(?:export\s+)?(?:(?:const|let|function|type|class)\s+)?(\w+)/;

export function readSettingsModule(language: LanguageId, text: string): SettingsModule {
  const { prose, findList } = SYNTAX[language];
  const code = withoutProse(text, prose);
  const isSecretType = secretTypeTest(code);
  const list = findList(code);

  const secrecy = new Map<string, boolean>();
  const fields = (list?.entries ?? []).map((entry) => entry.match(FIELD));
  for (const [, name = "", type = ""] of fields.filter((field) => field !== null))
    secrecy.set(name, isSecretType(type));
  for (const [, name = "", type = ""] of code.matchAll(ANY_FIELD))
    if (!secrecy.has(name) && isSecretType(type)) secrecy.set(name, true);

  return {
    settings: [...secrecy].map(([name, secret]) => ({ name, secret })),
    isComplete: list !== undefined && !list.inherits,
    insertion: list?.insertion,
  };
}

/** The same length of text, with comments as spaces and strings as quotes. A quoted key stays. */
function withoutProse(text: string, prose: RegExp): string {
  let code = "";
  for (const { 0: found, index, groups } of text.matchAll(prose)) {
    const isKey = /^.\w+.$/.test(found) && text[index + found.length] === ":";
    code += text.slice(code.length, index);
    code += isKey ? found : (groups?.comment ? " " : '"').repeat(found.length);
  }
  return code + text.slice(code.length);
}

/** A type is secret if it is named so, or is built from a definition in the module that is. */
function secretTypeTest(code: string): (type: string) => boolean {
  const aliases = new Set([...code.matchAll(/\bSecret\w* as (\w+)/g)].map(([, name]) => name));
  const isSecretType = (type: string) =>
    (type.match(/\w+/g) ?? []).some((word) => /[Ss]ecret/.test(word) || aliases.has(word));
  for (const statement of code.split(/\n(?=\w)/)) {
    const name = statement.match(DEFINITION)?.[1];
    if (name && isSecretType(statement)) aliases.add(name);
  }
  return isSecretType;
}

function findZodObject(code: string): List | undefined {
  const opening = ZOD_OBJECT.exec(code);
  if (!opening) return undefined;
  const start = opening.index + opening[0].length;
  const parts = splitAtCommas(code.slice(start));
  if (!parts) return undefined;
  const body = parts.join(",");
  const entries = parts.filter((part) => part.trim());
  const end = start + body.trimEnd().length;
  // A new one goes first where the last has no comma.
  const offset = parts.at(-1)?.trim() ? start : afterComment(code, end);
  return {
    entries,
    inherits: entries.some((entry) => !FIELD.test(entry)) || ZOD_COMBINATION.test(code),
    insertion: { offset, indent: indentOf(body) ?? "  " },
  };
}

/** The items up to the bracket that closes their list, if there is one. */
function splitAtCommas(code: string): string[] | undefined {
  const items: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: mark, index } of code.matchAll(/[,()[\]{}]/g)) {
    if ("([{".includes(mark)) depth += 1;
    else if (depth === 0) {
      items.push(code.slice(start, index));
      start = index + 1;
      if (mark !== ",") return mark === "}" ? items : undefined;
    } else if (mark !== ",") depth -= 1;
  }
  return undefined;
}

function findPydanticModel(code: string): List | undefined {
  const opening = PYDANTIC_MODEL.exec(code);
  if (!opening) return undefined;
  const start = opening.index + opening[0].length;
  const [body = ""] = code.slice(start).split(/\n(?=\S)/, 1);
  const indent = indentOf(body);
  if (!indent) return undefined;
  const bases = (opening[1] ?? "").split(",");
  return {
    entries: body.split(new RegExp(`\\n${indent}(?=[\\w@])`)),
    inherits: !bases.every((base) => PLAIN_BASE.test(base)),
    insertion: { offset: afterComment(code, start + body.trimEnd().length), indent },
  };
}

const indentOf = (body: string) => body.match(/\n([ \t]+)\S/)?.[1];

/** The end of the line, if only a comment follows on it. */
function afterComment(code: string, offset: number): number {
  return offset + (code.slice(offset).match(/^[ \t]*(?=\n|$)/)?.[0].length ?? 0);
}
