import { join } from "node:path";
import Handlebars from "handlebars";
import { filesIn, readText } from "../files.ts";
import type { LanguageId } from "../languages/project.ts";
import { quote, quoteToml } from "../languages/quote.ts";
import { PACKAGE_ROOT } from "../self.ts";
import { camelCase, kebabCase, pascalCase, snakeCase } from "./case.ts";
import type { Draft } from "./draft.ts";

const TEMPLATES = join(PACKAGE_ROOT, "templates");

const handlebars = Handlebars.create();
handlebars.registerHelper({
  quote,
  toml: quoteToml,
  camel: camelCase,
  kebab: kebabCase,
  pascal: pascalCase,
  snake: snakeCase,
});

const compiled = new Map<string, HandlebarsTemplateDelegate>();

export function readTemplate(path: string): string {
  return readText(join(TEMPLATES, path));
}

/** Values go in as they are, so a template passes users' text through `quote` or `toml`. */
export function renderTemplate(path: string, values: object): string {
  if (!path.endsWith(".hbs")) return readTemplate(path);
  const template =
    compiled.get(path) ?? handlebars.compile(readTemplate(path), { noEscape: true, strict: true });
  compiled.set(path, template);
  return template(values);
}

/**
 * Adds the files of `templates/shared/OVERLAY` and `templates/LANGUAGE/OVERLAY`. In their paths,
 * `.hbs` is dropped, `__package__` is the Python package, and `dot-` is a dot, since npm would not
 * publish a `.gitignore`.
 */
export function addOverlay(
  draft: Draft,
  language: LanguageId,
  overlay: string,
  values: { package: string },
): void {
  for (const folder of [join("shared", overlay), join(language, overlay)]) {
    for (const file of filesIn(join(TEMPLATES, folder))) {
      const path = file
        .replace(/\.hbs$/, "")
        .replace(/(^|\/)dot-/g, "$1.")
        .replace("__package__", values.package);
      draft.create(path, renderTemplate(join(folder, file), values));
    }
  }
}
