import { transformSync } from "esbuild";
import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { pythonPackage, testedPythonVersions } from "../../src/languages/python/new-project.ts";
import { EXAMPLE_TOOLS } from "../../src/project/example-tools.ts";
import {
  nameFromFolder,
  projectNameProblem,
  windowsFolderProblem,
} from "../../src/project/names.ts";
import { draftProject } from "../../src/project/new-project.ts";
import { quote } from "../../src/util/quote.ts";

const options = { seed: 2027, numRuns: 100 };
const awkwardText = fc.string({
  unit: fc.oneof(
    fc.constantFrom('"', "'", "\\", "\n", "{{", "}}", "${", "$&", "\u2028", "\x7f", "\0"),
    fc.string({ unit: "binary", maxLength: 1 }),
  ),
});
const draftOf = (more) =>
  draftProject({ dir: "/p", name: "p", description: "d", tools: [], platform: "linux", ...more })
    .draft;

test("a quoted text evaluates to itself", () => {
  fc.assert(
    fc.property(
      awkwardText,
      (text) => void expect(new Function(`return ${quote(text)}`)()).toBe(text),
    ),
    options,
  );
});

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

test("a name derived from any folder is valid", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "grapheme" }),
      fc.constantFrom("typescript", "python"),
      (folder, language) => {
        const name = nameFromFolder(`${folder} x`, language);
        fc.pre(name !== undefined);
        expect(projectNameProblem(name, language)).toBeUndefined();
        expect(pythonPackage(name, [])).toMatch(/^[a-z][a-z\d]*(_[a-z\d]+)+$/);
      },
    ),
    { ...options, numRuns: 30 },
  );
});

test.each([
  ["mcp", "mcp_server"],
  ["json", "json_server"],
  ["class", "class_server"],
  ["mcp-types", "mcp_types_server"],
  ["pydantic_core", "pydantic_core_server"],
  ["3d-print", "mcp_3d_print"],
  ["my-tools", "my_tools"],
])("the Python project %s has the package %s", (name, expected) => {
  expect(pythonPackage(name, Object.keys(testedPythonVersions()))).toBe(expected);
});

test("folders that Windows cannot make are named", () => {
  for (const dir of ["C:\\a\\con", "C:\\a\\b.", "C:\\a?\\b", "C:\\nul.txt"])
    expect(windowsFolderProblem(dir)).toBeDefined();
  expect(windowsFolderProblem("C:\\Users\\me\\my tools.v2")).toBeUndefined();
});
