import { expect, test } from "vitest";
import { outputExcerpt } from "../../../../src/cli/ui/excerpt.ts";
import { Redactor } from "../../../../src/secrets/redactor.ts";

test("a logged trace shows the exception and the user's own line", () => {
  const library =
    '  File "/p/.venv/lib/python3.12/site-packages/mcp/a.py", line 1, in f\n    g()\n';
  const own = '  File "/p/src/tool.py", line 7, in run\n    1 / 0\n';
  const python = `Traceback:\n${library.repeat(20)}${own}    ~~^~~\n${library.repeat(20)}ZeroDivisionError: no`;
  const node = `TypeError: no\n    at run (/p/src/tool.ts:7:3)${"\n    at f (/p/node_modules/a.js:1:1)".repeat(30)}`;
  const shown = (error) => outputExcerpt(JSON.stringify({ level: "error", error }), new Redactor());
  expect(shown(python)).toBe(`{"level":"error"}\nTraceback:\n${own}ZeroDivisionError: no`);
  expect(shown(node)).toBe('{"level":"error"}\nTypeError: no\n    at run (/p/src/tool.ts:7:3)');
});
