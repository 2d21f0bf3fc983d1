import fc from "fast-check";
import { expect, test } from "vitest";
import { languageOf } from "../../../src/languages/index.ts";
import { pythonPackage, testedPythonVersions } from "../../../src/languages/python/new-project.ts";
import {
  nameFromFolder,
  projectNameProblem,
  windowsFolderProblem,
} from "../../../src/project/names.ts";

const options = { seed: 2027, numRuns: 100 };

test("a name derived from any folder is valid", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "grapheme" }),
      fc.constantFrom("typescript", "python"),
      (folder, language) => {
        const name = nameFromFolder(`${folder} x`, languageOf(language));
        fc.pre(name !== undefined);
        expect(projectNameProblem(name, languageOf(language))).toBeUndefined();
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
