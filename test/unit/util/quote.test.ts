import fc from "fast-check";
import { expect, test } from "vitest";
import { quote } from "../../../src/util/quote.ts";

const options = { seed: 2027, numRuns: 100 };
const awkwardText = fc.string({
  unit: fc.oneof(
    fc.constantFrom('"', "'", "\\", "\n", "{{", "}}", "${", "$&", "\u2028", "\x7f", "\0"),
    fc.string({ unit: "binary", maxLength: 1 }),
  ),
});

test("a quoted text evaluates to itself", () => {
  fc.assert(
    fc.property(
      awkwardText,
      (text) => void expect(new Function(`return ${quote(text)}`)()).toBe(text),
    ),
    options,
  );
});
