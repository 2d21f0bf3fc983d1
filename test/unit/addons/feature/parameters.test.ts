import fc from "fast-check";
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
  ["a:object[]", { items: { type: "object", additionalProperties: true } }, true],
  [
    'a?:{x:int:"Left, in px", at?:enum(9:00,})}[]:Points: {all',
    {
      description: "Points: {all",
      items: {
        required: ["x"],
        properties: { x: { description: "Left, in px" }, at: { enum: ["9:00", "}"] } },
      },
    },
    false,
  ],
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
  "a:{x}",
  "a:{x:int",
  "a:{x:int}}",
  "a:{x:int,x:int}",
  "a:{x:int}|{y:int}",
  "a:{__proto__:int}",
  `a:${"{a:".repeat(11)}int${"}".repeat(11)}`,
])("--param %s is refused", (typed) => {
  expect(() => parseParameter(typed)).toThrow("--param cannot be");
});

test("an enum's values may be quoted, and the ? may follow the type", () => {
  expect(parseParameter(`units:enum("c", 'f')?`)).toMatchObject({
    required: false,
    schema: { enum: ["c", "f"] },
  });
});

test("any nested type is read as it was written", () => {
  const { type } = fc.letrec((tie) => ({
    type: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(
        ["int", { type: "integer" }],
        ["enum(a:b,c)", { enum: ["a:b", "c"] }],
        ["object", { additionalProperties: true }],
      ),
      tie("type").map(([text, items]) => [`${text}[]`, { items }]),
      fc
        .tuple(tie("type"), tie("type"))
        .map(([[first, a], [second, b]]) => [
          `{a:${first}:The first, b?:${second}}`,
          { required: ["a"], properties: { a: { ...a, description: "The first" }, b } },
        ]),
    ),
  }));
  for (const [text, schema] of fc.sample(type, { seed: 2027, numRuns: 200 }))
    expect(parseParameter(`value:${text}:It`).schema).toMatchObject(schema);
});
