import type { LanguageId } from "../languages/project.ts";
import { camelCase, snakeCase } from "../util/case.ts";
import { WINDOWS_DEVICE } from "../util/files.ts";

const DIGIT_OR_PYDANTIC_PREFIX =
  /^(?=\d|model_(c(onfig|omputed|onstruct|opy)|dump|extra|fields|json|parametrized|post|rebuild|validate))/;

const PYTHON_TYPE_NAME = /^([IO]|True|False|None|Any|Annotated|Field|Literal|NotRequired)$/;

const words = (text: string) => new Set(text.trim().split(/\s+/));

/** Keywords, what a linter will not let code hide, and what a generated file itself uses. */
const RESERVED = {
  typescript: words(`
    arguments await break case catch class const continue debugger default delete do else enum eval
    export extends false finally for function if implements import in instanceof interface let new
    null package private protected public return static super switch then this throw true try typeof
    undefined var void while with yield constructor escape unescape globalThis hasOwnProperty isFinite
    isPrototypeOf parseFloat parseInt propertyIsEnumerable toLocaleString toString valueOf
    z defineTool guarded argsSchema template api jsonSchema styled upload`),
  python: words(`
    and as assert async await break class continue def del elif else except finally for from global
    if import in is lambda nonlocal not or pass raise return try while with yield
    l bool dict float int list str server dumps received
    api upload json_body form_body multipart_body raw_body with_config`),
};

/** The SDK gives a parameter of such a name an alias, which would replace ours. */
const MODEL_METHODS = words(`
  construct copy from_orm json parse_file parse_obj parse_raw schema schema_json update_forward_refs
  validate`);

/** Whether a `TypedDict` can have this key in its class body. */
export const isPythonField = (name: string) =>
  /^_?[A-Za-z]\w*$/.test(name) && !PYTHON_TYPE_NAME.test(name) && !RESERVED.python.has(name);

/** The snake_case name of a feature's file and function. `kind` is added where the bare name will not do. */
export function safeStem(name: string, kind: string, language: LanguageId): string {
  const reserved = RESERVED[language].has(language === "python" ? name : camelCase(name));
  return reserved || WINDOWS_DEVICE.test(name) ? `${name}_${kind}` : name;
}

/** A Python parameter for each name on the wire, no two the same. */
export function pythonIdentifiers(names: string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    // pydantic keeps names that begin with `model_` for itself.
    let identifier = (snakeCase(name) || "value").replace(DIGIT_OR_PYDANTIC_PREFIX, "the_");
    if (identifier !== name && MODEL_METHODS.has(identifier)) identifier += "_";
    while (RESERVED.python.has(identifier) || taken.has(identifier)) identifier += "_";
    taken.add(identifier);
    return identifier;
  });
}
