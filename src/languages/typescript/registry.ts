// Edits src/features.ts, whose exports are what the server offers.
import type { FeatureFiles, Project } from "../language.ts";

export const REGISTRY = "src/features.ts";

export function exportFeatures(project: Project, features: FeatureFiles[]): void {
  const { draft } = project;
  const text = project.draft.readRequired(REGISTRY, "the server loads only what it exports");
  if (text === undefined) return;
  const lines = text
    .replace(/^export \{\s*\};?\n?/m, "")
    .trimEnd()
    .split("\n");
  const exported = exportsOf(text);
  const mark = /from '/.test(text) ? "'" : '"';
  let at = 0;
  for (const { identifier, source } of features.toSorted((a, b) => inOrder(a.source, b.source))) {
    const from = specifierOf(source);
    if (exported.get(identifier) === from) continue;
    if (exported.has(identifier))
      draft.conflict(REGISTRY, `already exports something named ${identifier}`);
    // In order, but only before a whole one-line export, since the owner's may span lines.
    const specifierAt = () => lines[at]?.match(/^export .* from ["'](.*)["']/)?.[1] ?? "";
    while (at < lines.length && inOrder(specifierAt(), from) <= 0) at++;
    lines.splice(at, 0, `export { ${identifier} } from ${mark}${from}${mark};`);
  }
  draft.write(REGISTRY, `${lines.join("\n").trimStart()}\n`);
}

export function unexportFeatures({ draft }: Project, features: FeatureFiles[]): void {
  const text = draft.read(REGISTRY);
  if (!text) return;
  const gone = new Set(features.map(({ source }) => specifierOf(source)));
  const rest = text.replace(EXPORT, (statement, _, from) => (gone.has(from) ? "" : statement));
  draft.write(REGISTRY, /^export /m.test(rest) ? rest : `${rest}export {};\n`);
}

const EXPORT = /^export\s*\{([^}]*)\}\s*from\s*["']([^"']*)["'];?[ \t]*\n?/gm;

/** As Biome sorts them: `a.ts` before `a-b.ts`, and 2 before 10. */
function inOrder(a: string, b: string): number {
  const key = (path: string) =>
    path.replace(/\.ts$/, "").replace(/\d+/g, (n) => n.padStart(12, "0"));
  return key(a) < key(b) ? -1 : Number(key(a) > key(b));
}

const specifierOf = (source: string) => source.replace(/^src\//, "./");

export function exportsOf(text: string): Map<string, string> {
  return new Map(
    [...text.matchAll(EXPORT)].flatMap(([, names = "", from = ""]) =>
      (names.match(/[\w$]+(?=\s*(,|$))/g) ?? []).map((name) => [name, from] as const),
    ),
  );
}
