import { expect, test } from "vitest";
import { ERAS, withServer } from "../support/mcp.ts";
import { openapi } from "../support/openapi/helpers.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";

test.each(["typescript", "python"])(
  "a %s server's instructions describe its APIs",
  async (language) => {
    const box = sandbox();
    const description = 'Say """hi""" \\n `and` {this}, it\'s 😀';
    const document = (title, path) => {
      const paths = { [path]: { get: { responses: { 200: { description: "ok" } } } } };
      const rest = { info: { title, description }, servers: [{ url: `https://${title}.invalid` }] };
      return box.write(`${title}.json`, JSON.stringify(openapi(paths, rest)));
    };
    const flags = ["--language", language, "--from-openapi", document("Shop", "/orders")];
    const { report } = await succeeds(box.json(["p", ...flags]));
    // Formatting is not an edit.
    const [formatter, ...args] =
      language === "python" ? [box.path("p/.venv/bin/ruff"), "format"] : ["npm", "run", "format"];
    await succeeds(box.exec(formatter, args, { cwd: "p" }));
    await succeeds(box.cli(["add", "openapi", document("Mail", "/inbox")], { cwd: "p" }));
    for (const era of ERAS) {
      const text = await withServer(report.entry, ({ client }) => client.getInstructions(), {
        era,
      });
      expect(text).toMatch(/^Reads data in Shop: orders\.\nReads data in Mail: inbox\.\n/);
      expect(text).toContain(description);
    }
  },
);
