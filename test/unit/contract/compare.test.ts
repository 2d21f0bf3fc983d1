import { join } from "node:path";
import { expect, test } from "vitest";
import { changesBetween } from "../../../src/contract/compare.ts";
import { breakingChanges } from "../../../src/contract/schemas.ts";
import { readSnapshot, snapshotOf } from "../../../src/contract/snapshot.ts";
import { writeSnapshot } from "../../../src/contract/write.ts";
import { CHECKOUT } from "../../support/packed-cli.js";
import { sandbox } from "../../support/sandbox.ts";

const [string, number, integer] = ["string", "number", "integer"].map((type) => ({ type }));
const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const offer = (lists) =>
  snapshotOf({ tools: [], resources: [], resourceTemplates: [], prompts: [], ...lists }, "legacy");
const breaks = (old, now) =>
  changesBetween(offer(old), offer(now)).flatMap(({ breaking, message }) =>
    breaking ? message : [],
  );
const tool = (key, schema) => ({ tools: [{ name: "t", [key]: schema }] });

// The first of each pair accepts more than the second.
test.each([
  [number, integer, "argument a changed type from number to integer"],
  [
    { anyOf: [string, { type: "null" }] },
    string,
    "argument a changed type from string | null to string",
  ],
  [
    { type: ["string", "number"] },
    number,
    "argument a changed type from string | number to number",
  ],
  [{}, string, "argument a changed type from any to string"],
  [{ enum: ["x", "y"] }, { const: "x" }, 'argument a no longer takes "y"'],
  [string, { ...string, enum: ["x"] }, "argument a is now limited to a list of values"],
  [
    { ...number, maximum: 9 },
    { ...number, maximum: 5 },
    "argument a changed its maximum from 9 to 5",
  ],
  [string, { ...string, minLength: 1 }, "argument a changed its minLength from none to 1"],
  [string, { ...string, pattern: "x" }, 'argument a changed its pattern from none to "x"'],
  [
    object({}),
    object({}, { additionalProperties: false }),
    "argument a no longer takes other fields",
  ],
  [
    { type: "array", items: object({ title: string }) },
    { type: "array", items: object({ title: string }, { required: ["title"] }) },
    "argument a[].title is now required",
  ],
])("from %j to %j breaks an input, and the reverse an output", (wide, narrow, message) => {
  const change = (key, old, now) =>
    breaks(tool(key, object({ a: old })), tool(key, object({ a: now })));
  expect(change("inputSchema", wide, narrow)).toEqual([message]);
  expect(change("inputSchema", narrow, wide)).toEqual([]);
  expect(change("outputSchema", wide, narrow)).toEqual([]);
  expect(change("outputSchema", narrow, wide)).toHaveLength(1);
});

test("a field may be added but not removed, and a closed output takes no new one", () => {
  const [one, two] = [object({ a: string }), object({ a: string, b: string })];
  for (const key of ["inputSchema", "outputSchema"]) {
    expect(breaks(tool(key, one), tool(key, two))).toEqual([]);
    expect(breaks(tool(key, two), tool(key, one))).toEqual([
      expect.stringContaining("b was removed"),
    ]);
  }
  const closed = (schema) => tool("outputSchema", { ...schema, additionalProperties: false });
  expect(breaks(closed(one), closed(two))).toHaveLength(1);
});

test("a prompt's arguments follow the same rules", () => {
  const prompt = (required) => ({
    prompts: [{ name: "p", arguments: [{ name: "who", required }] }],
  });
  expect(breaks(prompt(false), prompt(true))).toEqual(["argument who is now required"]);
  expect(breaks(prompt(true), prompt(false))).toEqual([]);
});

test.each(["anyOf", "oneOf"])("references under %s are followed, whatever their names", (union) => {
  const tree = (name, id, description) => {
    const self = { [union]: [{ $ref: `#/$defs/${name}` }, { type: "null" }] };
    return object(
      { a: self },
      { $defs: { [name]: object({ title: id, next: self }, { description }) } },
    );
  };
  expect(breakingChanges("input", tree("A", string, "Old"), tree("B", string, "New"))).toEqual([]);
  expect(breakingChanges("input", tree("A", string, ""), tree("A", number, ""))).not.toEqual([]);
});

test("definitions that share one another take linear time", () => {
  const chain = (last) => {
    const link = (index) => ({ $ref: `#/$defs/${index}` });
    const levels = Array.from({ length: 60 }, (_, at) =>
      object({ a: link(at + 1), b: link(at + 1) }),
    );
    return { ...link(0), $defs: { ...[...levels, last] } };
  };
  expect(breakingChanges("input", chain(string), chain(string))).toEqual([]);
  expect(breakingChanges("input", chain(string), chain(number))).toHaveLength(50);
});

test("a snapshot of version 1 opens, and is written the same from any order", () => {
  const stored = join(CHECKOUT, "test/fixtures/contract/version-1.json");
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const shuffled = JSON.parse(JSON.stringify(readSnapshot(stored)), reversed);
  shuffled.tools.reverse();
  const box = sandbox();
  writeSnapshot(box.path("c.json"), snapshotOf(shuffled, shuffled.era));
  expect(box.read("c.json")).toBe(box.read(stored));

  box.write("c.json", `\ufeff${box.read(stored).replaceAll("\n", "\r\n")}`);
  expect(readSnapshot(box.path("c.json"))).toEqual(readSnapshot(stored));
  box.write("c.json", JSON.stringify({ ...shuffled, version: 2 }));
  expect(() => readSnapshot(box.path("c.json"))).toThrow("has format version 2");
});
