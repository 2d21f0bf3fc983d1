import { addItem, addKey } from "../../config/toml-splice.ts";
import type { SettingsWriter } from "../language.ts";
import {
  afterComment,
  indentOf,
  QUOTED,
  type SettingsList,
  SKIP_ENV_FILE,
} from "../settings-syntax.ts";
import { PYPROJECT, readPyproject } from "./manifest.ts";

const PYDANTIC_MODEL = /^class Settings\(([^)]*)\):/m;
const PLAIN_BASE = /^\s*(?:(?:pydantic\.)?Base(?:Model|Settings)\s*$|\w+\s*=|$)/;

function findPydanticModel(code: string): SettingsList | undefined {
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

const RECORDED_SECRETS = ["tool", "create-mcp-server", "secrets"];

export const pythonSettings: SettingsWriter = {
  file: "settings.py",
  reader: "require_setting",
  stringsAndComments: new RegExp(`(?<comment>#.*)|"""[^]*?"""|'''[^]*?'''|${QUOTED}`, "g"),
  findList: findPydanticModel,
  secretField: (name) => `${name}: SecretStr | None = None`,
  optionalField: (name) => `${name}: str | None = None`,
  fieldWithDefault: (name, literal) => `${name}: str = ${literal}`,
  documented: (field, description) => [field, `"""${description.replace(/["\\]/g, "\\$&")}"""`],
  envFileLoader: {
    call: /^( +)load_env_file\(\w+\)/m,
    guarded: `$1if os.environ.get("${SKIP_ENV_FILE}") != "1":\n$1$&`,
  },
  recordedSecrets: (project) => readPyproject(project).tool?.["create-mcp-server"]?.secrets,
  recordSecret(project, name) {
    const { draft } = project;
    const text = draft.read(PYPROJECT) ?? "";
    const edited =
      this.recordedSecrets(project) === undefined
        ? addKey(text, RECORDED_SECRETS, [name])
        : addItem(text, RECORDED_SECRETS, name);
    if (edited) draft.write(PYPROJECT, edited);
    else draft.conflict(PYPROJECT, `has a ${RECORDED_SECRETS.join(".")} that is not a list`);
  },
};
