import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { expect, test } from "vitest";
import { breakingChanges } from "../../../src/contract/schemas.ts";

const LEAVES = [
  {},
  { type: "string" },
  { type: "string", minLength: 2 },
  { type: "string", pattern: "^a" },
  { type: "string", enum: ["a", "bb"] },
  { const: "a" },
  { type: ["string", "null"] },
  { type: "integer" },
  { type: "integer", exclusiveMinimum: 1 },
  { type: "number", minimum: 1, maximum: 2 },
  { type: "number", multipleOf: 2 },
  { anyOf: [{ type: "integer" }, { type: "string" }], minimum: 1 },
  { oneOf: [{ type: "integer" }, { type: "number" }] },
  { not: { type: "null" } },
];
const SCHEMAS = LEAVES.flatMap((leaf) => [
  leaf,
  { type: "array", items: leaf },
  { type: "array", items: leaf, maxItems: 1 },
  { type: "object", additionalProperties: leaf },
  { type: "object", properties: { a: leaf }, required: ["a"] },
  { type: "object", properties: { a: leaf }, additionalProperties: false },
]);
const VALUES = [null, true, "", "a", "ab", "bb", 0, 1, 1.5, 2, 4].flatMap((value) => [
  value,
  [value],
  [value, value],
  { a: value },
  { a: value, b: value },
]);

test("a change that is called compatible refuses no value, as a validator judges it", () => {
  const validator = new AjvJsonSchemaValidator();
  const accepted = SCHEMAS.map((schema) => {
    const validate = validator.getValidator(schema);
    return [...VALUES, {}, []].map((value) => validate(value).valid);
  });
  const isWithin = (narrow, wide) => accepted[narrow].every((ok, at) => !ok || accepted[wide][at]);
  const missed = [];
  for (const [i, old] of SCHEMAS.entries()) {
    expect([old, breakingChanges("input", old, structuredClone(old))]).toEqual([old, []]);
    for (const [j, now] of SCHEMAS.entries()) {
      if (!isWithin(i, j) && breakingChanges("input", old, now).length === 0)
        missed.push(["input", old, now]);
      if (!isWithin(j, i) && breakingChanges("output", old, now).length === 0)
        missed.push(["output", old, now]);
    }
  }
  expect(missed.map((one) => JSON.stringify(one))).toEqual([]);
});
