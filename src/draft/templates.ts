import { join } from "node:path";
import { create } from "handlebars";
import { camelCase, kebabCase } from "../util/case.ts";
import { filesIn, readText } from "../util/files.ts";
import { quote, quoteToml } from "../util/quote.ts";
import { PACKAGE_ROOT } from "../util/self.ts";
import { indent } from "../util/text.ts";
import type { Draft } from "./draft.ts";

const TEMPLATES = join(PACKAGE_ROOT, "templates");

const HELPERS = {
  quote,
  toml: quoteToml,
  camel: camelCase,
  kebab: kebabCase,
  // For a value of several lines, whose first line the template itself indents.
  indented: (text: string, spaces: number) => indent(text, spaces).slice(spaces),
};

const compiled = new Map<string, HandlebarsTemplateDelegate>();

export function readTemplate(path: string): string {
  return readText(join(TEMPLATES, path));
}

/** Values go in as they are, so a template passes users' text through `quote` or `toml`. */
export function renderTemplate(path: string, values: object): string {
  if (!path.endsWith(".hbs")) return readTemplate(path);
  const template =
    compiled.get(path) ?? create().compile(readTemplate(path), { noEscape: true, strict: true });
  compiled.set(path, template);
  return template(values, { helpers: HELPERS });
}

/**
 * The files of `templates/shared/OVERLAY` and `templates/LANGUAGE/OVERLAY`. In their paths,
 * `.hbs` is dropped, `__package__` is the Python package, and `dot-` is a dot, since npm would not
 * publish a `.gitignore`.
 */
export function overlayFiles(
  language: string,
  overlay: string,
  values: { package: string },
): [path: string, text: string][] {
  return [join("shared", overlay), join(language, overlay)].flatMap((folder) =>
    filesIn(join(TEMPLATES, folder)).map((file): [string, string] => [
      projectPath(file, values.package),
      renderTemplate(join(folder, file), values),
    ]),
  );
}

/** The paths of the files in `templates/LANGUAGE/OVERLAY`, which need no values to render. */
export function overlayPaths(language: string, overlay: string, module: string): string[] {
  return filesIn(join(TEMPLATES, language, overlay)).map((file) => projectPath(file, module));
}

const projectPath = (file: string, module: string) =>
  file
    .replace(/\.hbs$/, "")
    .replace(/(^|\/)dot-/g, "$1.")
    .replace("__package__", module);

export function addOverlay(
  draft: Draft,
  language: string,
  overlay: string,
  values: { package: string },
): string[] {
  const files = overlayFiles(language, overlay, values);
  for (const [path, text] of files) draft.create(path, text);
  return files.map(([path]) => path);
}
