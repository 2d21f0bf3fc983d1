import fc from "fast-check";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { addItem } from "../../../src/config/toml-splice.ts";

test("an item is added to a TOML array in any layout, and nothing else changes", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n  ", ' # a, "b"]\n\t');
  const item = fc.tuple(gap, fc.constantFrom('"a"', "'b[c]'", '"d#,"'), gap);
  const array = fc.tuple(fc.array(item, { maxLength: 3 }), fc.boolean(), gap);
  fc.assert(
    fc.property(array, ([items, comma, end]) => {
      const body = items.map((parts) => parts.join("")).join(",");
      const text = `[t]\nlist = [${body}${comma && body ? "," : ""}${end}] # after\nnext = 1\n`;
      const edited = addItem(text, ["t", "list"], "new");
      expect(parse(edited)).toEqual({ t: { list: [...parse(text).t.list, "new"], next: 1 } });
      const bare = (toml) => toml.replace(/"new"|[\s,]/g, "");
      expect(bare(edited)).toBe(bare(text));
    }),
    { seed: 5, numRuns: 300 },
  );
});
