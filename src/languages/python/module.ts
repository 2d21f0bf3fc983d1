import { pythonText } from "../../generate/literals.ts";
import { quote } from "../../util/quote.ts";
import { indent } from "../../util/text.ts";
import type { PythonParameter } from "./pydantic.ts";

/** Where each name that generated code may use comes from. */
export type Imports = Record<string, string>;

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
  const groups: string[][] = [[], [], []];
  for (const [module, names] of [...modules].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const group = module.startsWith(".") ? 2 : STANDARD_LIBRARY.test(module) ? 0 : 1;
    groups[group]?.push(`from ${module} import ${names.sort(constantsFirst).join(", ")}`);
  }
  const header = groups.flatMap((lines) => lines.join("\n") || []).join("\n\n");
  return `${header}\n${/^(@|def |async |class )/.test(code) ? "\n\n" : "\n"}${code.trimEnd()}\n`;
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
  parameters: PythonParameter[];
  returns: string;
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
  const call = `@${decorator}(${all.join(", ")})`;
  return [
    call.length <= 100 && !call.includes("\n") ? call : `@${decorator}(${oneEachLine(all)})`,
    `async def ${identifier}(${oneEachLine(parameters.map(({ code }) => code))}) -> ${returns}:`,
    ...(fitsDocstring ? [`    """${description}"""`] : []),
    indent(body, 4),
  ].join("\n");
}

function oneEachLine(items: string[]): string {
  return items.length > 0 ? `\n${indent(items.join(",\n"), 4)},\n` : "";
}
