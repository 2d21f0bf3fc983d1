import fc from "fast-check";
import { expect, test } from "vitest";
import {
  parseObject,
  parsePair,
  typedArguments,
} from "../../../../../src/cli/commands/call/arguments.ts";

const $defs = {
  Unit: { type: "string", enum: ["F", "C"] },
  Loop: { anyOf: [{ $ref: "#/$defs/Loop" }] },
};
const typed = (schema, ...texts) =>
  typedArguments(
    texts.map((text, index) => parsePair(`x=${text}`, index)),
    { properties: { x: schema }, $defs },
  ).x;
const listOf = (type) => ({ type: "array", items: { type } });

test.each([
  [{ type: "string" }, "007", "007"],
  [{ type: "string" }, "true", "true"],
  [{ type: "string" }, ' a=b "c" ', ' a=b "c" '],
  [{ type: "string" }, "", ""],
  [{ type: "number" }, " -1.5e3 ", -1500],
  [{ type: "integer" }, "010", 10],
  [{ type: "boolean" }, "False", false],
  [{ $ref: "#/$defs/Unit" }, " c", "C"],
  [{ enum: [1, 2] }, "2", 2],
  [{ anyOf: [{ type: "integer" }, { type: "null" }] }, "5", 5],
  [{ type: ["integer", "null"] }, "null", null],
  [{ type: ["string", "number"] }, "1.10", "1.10"],
  [{ type: ["string", "number"] }, "1.1", 1.1],
  [{}, '{"a":[1]}', { a: [1] }],
  [{}, "hello", "hello"],
  [{ $ref: "#/$defs/Loop" }, "1", 1],
  [listOf("number"), "1, 2", [1, 2]],
  [listOf("string"), '["a,b"]', ["a,b"]],
  [listOf("string"), "", []],
  [listOf("object"), '{"a":1,"b":2}', [{ a: 1, b: 2 }]],
])("%j takes %j", (schema, text, value) => {
  expect(typed(schema, text)).toEqual(value);
});

test.each([
  [{ type: "number" }, "", "of type number"],
  [{ type: "number" }, "0x10", "of type number"],
  [{ type: "number" }, "1,5", "of type number"],
  [{ type: "number" }, "1e999", "too large"],
  [{ type: "integer" }, "1.5", "of type integer"],
  [{ type: "integer" }, "9007199254740993", "too large"],
  [{ type: "boolean" }, "constructor", "of type boolean"],
  [{ type: "object" }, "{a:1}", "not valid JSON"],
  [listOf("number"), "1,b", "Each item of x"],
])("%j refuses %j", (schema, text, message) => {
  expect(() => typed(schema, text)).toThrow(message);
});

test("a key is repeated only for a list, and must be known", () => {
  expect(typed(listOf("string"), "a,b", "c")).toEqual(["a,b", "c"]);
  expect(() => typed({ type: "string" }, "a", "b")).toThrow("more than once");
  expect(typedArguments([["CITY", "1"]], { properties: { city: { type: "string" } } })).toEqual({
    city: "1",
  });
  expect(() => typedArguments([["town", "1"]], { properties: { city: {} } })).toThrow(
    'no parameter "town"',
  );
  expect(typedArguments([["n", "1"]], { additionalProperties: { type: "number" } })).toEqual({
    n: 1,
  });
});

test("--args is an object whose numbers survive", () => {
  expect(parseObject('{"id": "9007199254740993"}', "--args")).toEqual({ id: "9007199254740993" });
  expect(() => parseObject('{"id": 9007199254740993}', "--args")).toThrow("too large");
  expect(() => parseObject("[]", "--args")).toThrow("JSON object");
});

test("a value comes through as it was typed", () => {
  const numbers = fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0);
  const property = fc.property(
    fc.string({ unit: "binary" }),
    numbers,
    fc.json(),
    (text, number, json) => {
      expect(typed({ type: "string" }, text)).toBe(text);
      expect(typed({ type: "number" }, String(number))).toBe(number);
      expect(typed({ type: "array" }, `[${json}]`)).toEqual([JSON.parse(json)]);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 300 });
});
