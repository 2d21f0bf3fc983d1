import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeVariables } from "../../../src/util/variables.ts";

const spelling = fc.mixedCase(fc.constant("path"));

test("on Windows, the last value wins in any letter case, under the first spelling", () => {
  fc.assert(
    fc.property(fc.array(spelling, { minLength: 1 }), spelling, (names, asked) => {
      const merged = mergeVariables("win32", ...names.map((name, at) => ({ [name]: `${at}` })));
      const last = `${names.length - 1}`;
      expect([merged[asked], asked in merged]).toEqual([last, true]);
      expect({ ...merged }).toEqual({ [names[0]]: last });
    }),
    { seed: 1 },
  );
});

test("elsewhere, letter case tells variables apart", () => {
  expect(mergeVariables("linux", { Path: "a" }, { PATH: "b" })).toEqual({ Path: "a", PATH: "b" });
});
