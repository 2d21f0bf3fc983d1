import { expect, test } from "vitest";
import { gistOf } from "../../../../../src/cli/commands/call/ask.ts";

test("a description is cut at a sentence, or at a word with an ellipsis", () => {
  expect(gistOf("Adds two\nnumbers. Use it for sums.")).toBe("Adds two numbers.");
  expect(gistOf("word ".repeat(40))).toMatch(/^(word ){14}word\.\.\.$/);
});
