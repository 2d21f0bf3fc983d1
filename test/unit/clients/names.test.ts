import { expect, test } from "vitest";
import { serverNameFrom, serverNameProblem } from "../../../src/clients/names.ts";

test("names are checked against the chosen clients only", () => {
  expect(serverNameProblem("my tools", ["cursor", "gemini"])).toBeUndefined();
  expect(serverNameProblem("my tools", ["cursor", "codex"])).toContain("Codex");
  expect(serverNameProblem("a.b", ["claude-code"])).toContain("Claude Code");
  expect(serverNameProblem("workspace", ["claude-code"])).toContain("for itself");
  for (const name of ["", "__proto__", "a\nb", "${x}", "a".repeat(65)]) {
    expect(serverNameProblem(name, [])).toBeDefined();
  }
  expect(["@me/wetter.mcp", "Café Tools!"].map(serverNameFrom)).toEqual([
    "wetter-mcp",
    "Cafe-Tools",
  ]);
});
