import { expect, test } from "vitest";
import { renderDiffs } from "../../../../src/cli/views/diff.ts";
import { maskerOf } from "../../../../src/secrets/redact.ts";

const diff = (path, before, after) =>
  renderDiffs([{ path, before, after }], maskerOf(["known-value"]));
const numbered = (count, word) =>
  Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join("");

test("a change has three lines of context, whatever the line ends", () => {
  const before = numbered(20, "line").replaceAll("\n", "\r\n");
  expect(diff("a.ts", before, before.replace("line 9", "nine"))).toBe(
    "--- a/a.ts\n+++ b/a.ts\n@@ -7,7 +7,7 @@\n line 6\n line 7\n line 8\n-line 9\n+nine\n line 10\n line 11\n line 12",
  );
  expect(diff("a.ts", undefined, "x\n")).toBe("--- /dev/null\n+++ b/a.ts\n@@ -0,0 +1,1 @@\n+x");
});

test.each([".env", "docs/prod.env", ".env.local"])("%s is never shown", (path) => {
  expect(diff(path, "A=plain\n", "B=plain\n")).not.toContain("plain");
});

test("secrets are masked, even where a line is cut, and code stays readable", () => {
  const code = "  API_KEY: secret,\n# The bearer token to send.\n";
  const text = `${"x".repeat(233)} known-value and more\napiKey = "hunter-two"\npostgres://me:swordfish@db/x\n`;
  const shown = diff(".env.example", undefined, text + code);
  expect(shown).not.toMatch(/known|hunter|swordfish/);
  expect(shown).toContain("+  API_KEY: secret,\n+# The bearer token to send.");
});

test("lock files, rewritten files and long lists stay short and quick", () => {
  expect(diff("uv.lock", "a\n", "a\nb\n")).toContain("1 line before, 2 after");
  expect(diff("a.ts", numbered(100_000, "a"), numbered(100_000, "b"))).toContain("Not shown");
  const many = Array(5000).fill({ path: "a.ts", before: undefined, after: numbered(200, "a") });
  expect(renderDiffs(many, String).split("\n").length).toBeLessThan(1000);
});
