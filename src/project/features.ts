import { safeStem } from "../generate/identifiers.ts";
import { neededFile, type ProjectDraft, sourcePath } from "../generate/target.ts";
import { camelCase, kebabCase } from "../util/case.ts";

export type FeatureKind = "tool" | "resource" | "prompt";

const REGISTRY = "src/features.ts";

/** Where a tool, resource or prompt lives, and what the code calls it. */
export interface FeatureFiles {
  identifier: string;
  source: string;
  test: string;
}

export function featureFiles(target: ProjectDraft, kind: FeatureKind, name: string): FeatureFiles {
  const stem = safeStem(name, kind, target.language);
  // A tool and a prompt may share a name, but not a test file or an export.
  const unique = kind === "tool" ? stem : `${name}_${kind}`;
  return target.language === "python"
    ? {
        identifier: stem,
        source: sourcePath(target, `${kind}s/${stem}.py`),
        test: `tests/test_${unique}.py`,
      }
    : {
        identifier: camelCase(unique),
        source: `src/${kind}s/${kebabCase(stem)}.ts`,
        test: `tests/${kebabCase(unique)}.test.ts`,
      };
}

/** The file that defines each name of this kind, however the owner has moved things about. */
export function definedFeatures(target: ProjectDraft, kind: FeatureKind): Map<string, string> {
  const register = `register${kind.charAt(0).toUpperCase()}${kind.slice(1)}`;
  const definition =
    target.language === "python"
      ? new RegExp(
          `@server\\.${kind}\\((?:(?!\\bdef ).)*?(?:\\bname\\s*=\\s*["']([\\w.-]+)|\\bdef (\\w+))`,
          "gs",
        )
      : new RegExp(
          `(?:${register}\\(${kind === "tool" ? "|defineTool\\(\\s*\\{.*?\\bname:" : ""})\\s*["'\`]([\\w.-]+)`,
          "gs",
        );
  const files = target.draft.list(sourcePath(target, "")).filter((path) => /\.(ts|py)$/.test(path));
  return new Map(
    files.flatMap((path) =>
      [...(target.draft.read(path) ?? "").matchAll(definition)].map(
        ([, name, fallback]) => [name ?? fallback ?? "", path] as const,
      ),
    ),
  );
}

/** Makes the server load these files. Python finds its modules, so it only needs their package. */
export function registerFeatures(
  target: ProjectDraft,
  kind: FeatureKind,
  features: FeatureFiles[],
): void {
  const { draft } = target;
  if (target.language === "python") {
    const init = sourcePath(target, `${kind}s/__init__.py`);
    if (draft.read(init) === undefined) {
      draft.create(
        init,
        `"""One module a ${kind}. Each is imported at start, and registers itself."""\n`,
      );
    }
    return;
  }
  const text = neededFile(target, REGISTRY, "the server loads only what it exports");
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

export function unregisterFeatures(
  { language, draft }: ProjectDraft,
  features: FeatureFiles[],
): void {
  const text = language === "typescript" && draft.read(REGISTRY);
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

function exportsOf(text: string): Map<string, string> {
  return new Map(
    [...text.matchAll(EXPORT)].flatMap(([, names = "", from = ""]) =>
      (names.match(/[\w$]+(?=\s*(,|$))/g) ?? []).map((name) => [name, from] as const),
    ),
  );
}
