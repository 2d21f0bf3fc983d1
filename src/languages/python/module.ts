import { renderTemplate } from "../../draft/templates.ts";
import type { ToolDescription } from "../../schema/feature.ts";
import { snakeCase } from "../../util/case.ts";
import { quote } from "../../util/quote.ts";
import { indent } from "../../util/text.ts";
import { pythonText, pythonValue } from "./literals.ts";
import { type PythonParameter, pythonParameters } from "./pydantic.ts";

/** Where each name that generated code may use comes from. */
type Imports = Record<string, string>;

const USUAL_IMPORTS: Imports = {
  Annotated: "typing",
  Any: "typing",
  Literal: "typing",
  Field: "pydantic",
  with_config: "pydantic",
  // pydantic takes the standard library's only from Python 3.12.
  NotRequired: "typing_extensions",
  TypedDict: "typing_extensions",
  JsonSchema: "..schemas",
  OMITTED: "..schemas",
  ToolAnnotations: "mcp.types",
  server: "..server",
};
const IMPORT_SECTIONS = ["standard", "third-party", "local"] as const;
const STANDARD_LIBRARY = /^(collections|datetime|json|typing|urllib)\b/;
const STRINGS_AND_COMMENTS = /""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#[^\n]*/gs;
const FIELD_NAMES = /^ {4}\w+:/gm;

/** `code` under just the imports that it uses, in Ruff's order. */
export function pythonModule(code: string, imports: Imports = {}): string {
  const used = new Set(
    code
      .replace(STRINGS_AND_COMMENTS, "")
      .replace(FIELD_NAMES, "")
      .match(/(?<![\w.])\w+/g),
  );
  const modules = new Map<string, string[]>();
  for (const [name, module] of Object.entries({ ...USUAL_IMPORTS, ...imports })) {
    if (used.has(name)) modules.set(module, [...(modules.get(module) ?? []), name]);
  }
  const statements = [...modules]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([module, names]) => ({ module, names: names.sort(constantsFirst).join(", ") }));
  const sections = IMPORT_SECTIONS.map((section) =>
    statements.filter(({ module }) => sectionOf(module) === section),
  );
  return renderTemplate("python/starters/module.py.hbs", {
    sections: sections.filter((section) => section.length > 0),
    startsWithDefinition: /^(@|def |async |class )/.test(code),
    code: code.trimEnd(),
  });
}

function sectionOf(module: string): (typeof IMPORT_SECTIONS)[number] {
  if (module.startsWith(".")) return "local";
  return STANDARD_LIBRARY.test(module) ? "standard" : "third-party";
}

function constantsFirst(a: string, b: string): number {
  return Number(/[a-z]/.test(a)) - Number(/[a-z]/.test(b)) || (a < b ? -1 : 1);
}

interface Handler {
  /** Such as `server.tool`, and what it is called with. */
  decorator: string;
  options: string[];
  name: string;
  identifier: string;
  description: string;
  parameters: Pick<PythonParameter, "code">[];
  returns: string;
  /** The code of the classes that its parameters use. */
  classes?: string[];
  body: string;
}

/** A decorated function. Its description is its docstring where a docstring can hold it exactly. */
export function pythonHandler({
  decorator,
  options,
  name,
  identifier,
  description,
  parameters,
  returns,
  classes = [],
  body,
}: Handler): string {
  const fitsDocstring =
    /^\S.{0,88}[^\s"]$/.test(description) && quote(description) === `"${description}"`;
  const all = [
    ...options.filter((option) => !/^\w+=/.test(option)),
    ...(identifier === name ? [] : [`name=${quote(name)}`]),
    ...(fitsDocstring ? [] : [`description=${pythonText(description)}`]),
    ...options.filter((option) => /^\w+=/.test(option)),
  ];
  const onOneLine = all.join(", ");
  const fits = `@${decorator}(${onOneLine})`.length <= 100 && !onOneLine.includes("\n");
  return renderTemplate("python/starters/handler.py.hbs", {
    classes,
    decorator,
    options: fits ? onOneLine : oneEachLine(all),
    identifier,
    parameters: parameters.map(({ code }) => code),
    returns,
    docstring: fitsDocstring && description,
    body: body.trimEnd(),
  });
}

function oneEachLine(items: string[]): string {
  return items.length > 0 ? `\n${indent(items.join(",\n"), 4)},\n` : "";
}

export interface ToolCode {
  imports?: Imports;
  returns: string;
  /** Optional parameters whose absence the body must tell from null. */
  omittable?: string[];
  /** Whether its first parameter is the SDK's `context`. */
  takesContext?: boolean;
  /** The names that the body uses, which no parameter may hide. */
  bodyNames?: string[];
  body(parameters: PythonParameter[]): string;
}

export function pythonTool(tool: ToolDescription, identifier: string, code: ToolCode): string {
  // An imported name is taken, as a class that has no code here.
  const classes = new Map(Object.keys(code.imports ?? {}).map((name) => [name, ""]));
  const parameters = pythonParameters(tool.inputSchema, classes, code.omittable, code.bodyNames);
  const hints = Object.entries(tool.annotations).map(
    ([hint, value]) => `${snakeCase(hint)}=${pythonValue(value)}`,
  );
  const handler = pythonHandler({
    ...tool,
    decorator: "server.tool",
    options: [
      ...(tool.title ? [`title=${quote(tool.title)}`] : []),
      `annotations=ToolAnnotations(${hints.join(", ")})`,
    ],
    identifier,
    parameters: code.takesContext ? [{ code: "context: Context" }, ...parameters] : parameters,
    returns: code.returns,
    classes: [...classes.values()].filter(Boolean),
    body: code.body(parameters),
  });
  return pythonModule(handler, code.imports);
}
