import { snakeCase } from "../../util/case.ts";
import { wordSet } from "../../util/text.ts";

/** Keywords, what a linter will not let code hide, and what a generated file itself uses. */
export const PYTHON_RESERVED = wordSet(`
  and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield
  l bool dict float int list str server dumps received
  api upload json_body form_body multipart_body raw_body with_config`);

const DIGIT_OR_PYDANTIC_PREFIX =
  /^(?=\d|model_(c(onfig|omputed|onstruct|opy)|dump|extra|fields|json|parametrized|post|rebuild|validate))/;

const PYTHON_TYPE_NAME = /^([IO]|True|False|None|Any|Annotated|Field|Literal|NotRequired)$/;

/** The SDK gives a parameter of such a name an alias, which would replace ours. */
const MODEL_METHODS = wordSet(`
  construct copy from_orm json parse_file parse_obj parse_raw schema schema_json update_forward_refs
  validate`);

/** Whether a `TypedDict` can have this key in its class body. */
export const isPythonField = (name: string) =>
  /^_?[A-Za-z]\w*$/.test(name) && !PYTHON_TYPE_NAME.test(name) && !PYTHON_RESERVED.has(name);

/** A Python parameter for each name on the wire, no two the same. */
export function pythonIdentifiers(names: string[], inUse: string[] = []): string[] {
  const taken = new Set(inUse);
  return names.map((name) => {
    // pydantic keeps names that begin with `model_` for itself.
    let identifier = (snakeCase(name) || "value").replace(DIGIT_OR_PYDANTIC_PREFIX, "the_");
    if (identifier !== name && MODEL_METHODS.has(identifier)) identifier += "_";
    while (PYTHON_RESERVED.has(identifier) || taken.has(identifier)) identifier += "_";
    taken.add(identifier);
    return identifier;
  });
}
