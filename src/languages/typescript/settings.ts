import { setInJson } from "../../config/draft-json.ts";
import type { SettingsWriter } from "../language.ts";
import {
  afterComment,
  indentOf,
  QUOTED,
  SETTING_FIELD,
  type SettingsList,
  SKIP_ENV_FILE,
} from "../settings-syntax.ts";
import { PACKAGE_JSON, readPackageJson } from "./manifest.ts";

const TEMPLATE_LITERAL = "`[^`]*`";
const REGEX_ARGUMENT = String.raw`(?<=[(=] ?)/(?:\\.|[^/\\\n])+/`;

const ZOD_OBJECT = /\bconst\s+Settings\s*=\s*z\s*\.(?:object|strictObject|looseObject)\(\s*\{/;
const ZOD_COMBINATION = /\.(?:extend|safeExtend|merge|and|or)\(/;

function findZodObject(code: string): SettingsList | undefined {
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
    inherits: entries.some((entry) => !SETTING_FIELD.test(entry)) || ZOD_COMBINATION.test(code),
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

export const typescriptSettings: SettingsWriter = {
  file: "settings.ts",
  reader: "requireSetting",
  stringsAndComments: new RegExp(
    String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))|${QUOTED}|${TEMPLATE_LITERAL}|${REGEX_ARGUMENT}`,
    "g",
  ),
  findList: findZodObject,
  secretField: (name) => `${name}: secret,`,
  optionalField: (name) => `${name}: z.string().optional(),`,
  fieldWithDefault: (name, literal) => `${name}: z.string().default(${literal}),`,
  documented: (field, description) => [`/** ${description.replaceAll("*/", "*\\/")} */`, field],
  envFileLoader: {
    call: /^loadEnvFile\(\w+\)/m,
    guarded: `if (process.env.${SKIP_ENV_FILE} !== "1") $&`,
  },
  recordedSecrets: (project) => readPackageJson(project).createMcpServer?.secrets,
  recordSecret: ({ draft }, name, earlier) =>
    setInJson(draft, PACKAGE_JSON, ["createMcpServer", "secrets"], [...earlier, name]),
};
