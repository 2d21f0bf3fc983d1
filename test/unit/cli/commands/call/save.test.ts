import fc from "fast-check";
import { expect, test } from "vitest";
import { safeName } from "../../../../../src/cli/commands/call/save.ts";
import { WINDOWS_DEVICE } from "../../../../../src/util/files.ts";

test.each([
  ["chart", "image/jpeg", "chart.jpg"],
  ["files://a/My%20Report.PDF?v=2", "application/pdf", "My-Report.PDF"],
  ["logo", "image/SVG+xml; charset=utf-8", "logo.svg"],
  ["a://x/..", "../../x", "result.bin"],
])("%s of type %s is saved as %s", (uri, type, name) => {
  expect(safeName(uri, type)).toBe(name);
});

test("any URI gives one short, visible file name that Windows accepts too", () => {
  const piece = fc.constantFrom(
    ..."/ \\ .. . %2F %5C %00 % : C: con a \0 \n ~ - *".split(" "),
    "𠀀".repeat(40),
  );
  const text = fc.array(piece).map((pieces) => pieces.join(""));
  const property = fc.property(text, text, (uri, type) => {
    const name = safeName(uri, type);
    expect(name).toMatch(/^[\p{L}\d_][\p{L}\d_.-]*\.[a-z\d]+$/iu);
    expect(name).not.toMatch(WINDOWS_DEVICE);
    expect(Buffer.byteLength(name)).toBeLessThan(240);
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});
