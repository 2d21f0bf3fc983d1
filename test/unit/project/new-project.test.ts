import { transformSync } from "esbuild";
import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { EXAMPLE_TOOLS } from "../../../src/project/example-tools.ts";
import { drafted } from "../../support/projects.ts";

const options = { seed: 2027, numRuns: 100 };
const awkwardText = fc.string({
  unit: fc.oneof(
    fc.constantFrom('"', "'", "\\", "\n", "{{", "}}", "${", "$&", "\u2028", "\x7f", "\0"),
    fc.string({ unit: "binary", maxLength: 1 }),
  ),
});
const draftOf = ({ language, ...answers }) => drafted(language, { name: "p", ...answers }).draft;

test("any description survives in both manifests", () => {
  fc.assert(
    fc.property(awkwardText, (description) => {
      const node = draftOf({ language: "typescript", packageManager: "bun", description });
      const python = draftOf({ language: "python", packageManager: "uv", description });
      expect(JSON.parse(node.read("package.json")).description).toBe(description);
      expect(parseToml(python.read("pyproject.toml")).project.description).toBe(description);
    }),
    options,
  );
});

test("any selection of tools gives files whose imports are all there, and no other tool", () => {
  const selection = fc.subarray(EXAMPLE_TOOLS.map(({ id }) => id));
  fc.assert(
    fc.property(selection, (tools) => {
      const draft = draftOf({ language: "typescript", packageManager: "bun", tools });
      const paths = draft.list("");
      for (const path of paths.filter((file) => file.endsWith(".ts"))) {
        for (const [, relative] of draft.read(path).matchAll(/from "(\..*?)"/g)) {
          expect(paths).toContain(new URL(relative, `file:///${path}`).pathname.slice(1));
        }
      }
      const exported = transformSync(draft.read("src/features.ts")).code.match(/tools\//g) ?? [];
      expect([exported.length, draft.list("src/tools/").length]).toEqual([
        tools.length,
        tools.length,
      ]);
      expect(paths.includes("docs/example.txt")).toBe(
        tools.some((id) => /file|documents/.test(id)),
      );
    }),
    { ...options, numRuns: 40 },
  );
});
