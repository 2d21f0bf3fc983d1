import { expect, test } from "vitest";
import { parseParameter } from "../../../../src/addons/feature/parameters.ts";

test.each([
  ["a:String", { type: "string", description: "A" }, true],
  [
    " max_days ? : INT : How long: at most ",
    { type: "integer", description: "How long: at most" },
    false,
  ],
  ["a:array<number>", { type: "array", items: { type: "number" } }, true],
  ["a:enum(9:00, 17:00)[]:When", { items: { enum: ["9:00", "17:00"] }, description: "When" }, true],
  ["a:F|C", { enum: ["F", "C"] }, true],
])("--param %s", (typed, schema, required) => {
  expect(parseParameter(typed)).toMatchObject({ schema, required });
});

test.each([
  "a",
  "a:",
  "a:enum()",
  "a:string|null",
  "constructor:string",
  "a-b:string",
  "a:toString",
])("--param %s is refused", (typed) => {
  expect(() => parseParameter(typed)).toThrow("--param cannot be");
});

test("an enum's values may be quoted, and the ? may follow the type", () => {
  expect(parseParameter(`units:enum("c", 'f')?`)).toMatchObject({
    required: false,
    schema: { enum: ["c", "f"] },
  });
});
