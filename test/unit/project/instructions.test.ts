import { transformSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { summarizeApi } from "../../../src/addons/openapi/convert/summary.ts";
import {
  DEFAULT_DESCRIPTION,
  instructionLines,
  updateInstructions,
} from "../../../src/project/instructions.ts";
import { drafted } from "../../support/projects.ts";

const shop = { headline: "Reads data in Shop: orders.", details: "" };
const mail = { headline: "Reads data in Mail: inbox.", details: "All your mail." };

test("any description stays text", () => {
  const unit = fc.constantFrom('"', "'", "`", "\\", "{{", "${", "*/", "\0", "é", "a");
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1 }), (description) => {
      const { draft } = drafted("typescript", { packageManager: "bun", description });
      const { code } = transformSync(draft.read("src/instructions.ts"), {
        globalName: "file",
        format: "iife",
      });
      expect(new Function(`${code}return file.instructions`)().split("\n")[0]).toBe(description);
    }),
    { seed: 2027, numRuns: 30 },
  );
});

test.each([
  ["typescript", "src/instructions.ts"],
  ["python", "src/demo_app/instructions.py"],
])("in %s, APIs are described until the owner edits the file", (language, path) => {
  const project = drafted(language, { description: 'Two\n"lines"' });
  updateInstructions(project, [], [shop]);
  updateInstructions(project, [shop], [shop, mail]);
  expect(project.draft.read(path)).toMatch(/Two "lines".*Shop.*Mail.*All your mail/s);

  const edited = project.draft.read(path).replace("orders", "my orders");
  project.draft.write(path, edited);
  updateInstructions(project, [shop, mail], [mail]);
  expect(project.draft.read(path)).toBe(edited);
});

test("an API's name and subjects are in the first 250 characters, however long its document", () => {
  const info = { title: "Shop <b>API</b>", description: "Long. ".repeat(5000) };
  const summary = summarizeApi({ root: { info } }, "shop", [
    { tags: ["pets"], path: "/a", readOnly: true },
    { tags: [], path: "/v1/orders/{id}", readOnly: false },
  ]);
  const text = instructionLines("demo", DEFAULT_DESCRIPTION, [summary]).join("\n");
  expect(text.slice(0, 250)).toMatch(/^Reads and changes data in Shop API: pets, orders\.\n.*demo/);
  expect(text.length).toBeLessThan(1000);
});
