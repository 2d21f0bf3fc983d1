import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyChanges } from "../../../src/draft/transaction.ts";
import { filesIn } from "../../../src/util/files.ts";
import { sandbox } from "../../support/sandbox.ts";

const contentsOf = (dir) =>
  Object.fromEntries(filesIn(dir).map((path) => [path, fs.readFileSync(join(dir, path), "utf8")]));

test("undo restores exactly the files that nobody has edited since", () => {
  const box = sandbox();
  const text = fc.option(fc.constantFrom("one", "two", "three"), { nil: undefined });
  const file = fc.record({ before: text, after: text, isEdited: fc.boolean() });
  const files = fc.array(file.filter(({ before, after }) => before !== after));
  const property = fc.property(files, (drawn) => {
    const dir = fs.mkdtempSync(box.path("run-"));
    const changes = drawn.map((change, index) => ({ ...change, path: `${index % 3}/${index}` }));
    for (const { path, before } of changes) if (before) box.write(join(dir, path), before);
    const undo = applyChanges(dir, changes);
    const edited = changes.filter(({ isEdited }) => isEdited).map(({ path }) => path);
    for (const path of edited) box.write(join(dir, path), "mine");
    expect(undo()).toEqual(edited.sort());
    const wanted = changes.map(({ path, before, isEdited }) => [path, isEdited ? "mine" : before]);
    expect(contentsOf(dir)).toEqual(Object.fromEntries(wanted));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
