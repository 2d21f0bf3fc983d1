import fc from "fast-check";
import { expect, test } from "vitest";
import { checkTools } from "../../../../src/doctor/rules/tool.ts";
import { estimateTokens } from "../../../../src/schema/tokens.ts";

const tool = (changes = {}) => ({
  name: "search",
  description: "Finds things.",
  inputSchema: { type: "object" },
  ...changes,
});
const taking = (properties, more = {}) =>
  tool({ inputSchema: { type: "object", properties, ...more } });
const found = (...tools) => checkTools(tools).map(({ severity, code }) => `${severity} ${code}`);

test.each([
  ["a space in a name", tool({ name: "get weather" }), "error tool-name-illegal"],
  ["no name", tool({ name: undefined }), "error tool-name-illegal"],
  ["a dot in a name", tool({ name: "files.read" }), "warning tool-name-illegal"],
  ["a leading digit", tool({ name: "3d_render" }), "warning tool-name-illegal"],
  ["a name of 65", tool({ name: "a".repeat(65) }), "error tool-name-long"],
  ["a blank description", tool({ description: " " }), "warning tool-description-missing"],
  ["no input schema", tool({ inputSchema: undefined }), "error schema-invalid"],
  ["a root that is an array", tool({ inputSchema: { type: "array" } }), "error schema-invalid"],
  ["a root anyOf", taking({}, { anyOf: [{ required: ["a"] }] }), "error schema-rejected"],
  ["a bracket in a parameter", taking({ "ids[]": { type: "string" } }), "error schema-rejected"],
  ["a dash in a parameter", taking({ "a-b": { type: "string" } }), "warning schema-unportable"],
  ["a bare array", taking({ a: { anyOf: [{ type: "array" }] } }), "error schema-rejected"],
  ["a boolean for a schema", taking({ a: true }), "error schema-invalid"],
  ["Python's name for a type", taking({ a: { type: "str" } }), "error schema-invalid"],
  ["required: true", taking({ a: { type: "string", required: true } }), "error schema-invalid"],
  ["a const", taking({ a: { const: 1 } }), "warning schema-unportable"],
  [
    "a $ref that resolves",
    taking({ a: { $ref: "#/$defs/a~1b%20c" } }, { $defs: { "a/b c": { type: "string" } } }),
    "warning schema-unportable",
  ],
  ["a dangling output $ref", tool({ outputSchema: { $ref: "#/$defs/x" } }), "error schema-invalid"],
])("%s", (_, given, expected) => {
  expect(found(given)).toEqual([expected]);
});

test("a name that is listed three times is reported once", () => {
  expect(found(tool(), tool(), tool())).toEqual(["error tool-name-duplicate"]);
});

test("a client's prefix leaves less room for a name", () => {
  expect(checkTools([tool({ name: "a".repeat(50) })], 49)).toMatchObject([{ severity: "warning" }]);
  expect(checkTools([tool({ name: "a".repeat(64) })])).toEqual([]);
});

test("keywords count only where they are keywords", () => {
  const text = { type: "string", default: { const: 1, type: "array" } };
  expect(found(taking({ const: text, type: text, required: text, oneOf: text }))).toEqual([]);
});

test("any JSON is judged, with a fix for each fault", () => {
  const keyword = fc.constantFrom("type", "properties", "items", "anyOf", "$ref", "required");
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof({ maxDepth: 3 }, fc.jsonValue(), fc.dictionary(keyword, tie("schema"))),
  }));
  const property = fc.property(fc.jsonValue(), schema, (name, inner) => {
    const given = { ...taking({ inner }), name, description: "", outputSchema: inner };
    const faults = checkTools([given]);
    return faults.length > 0 && faults.every(({ fix, message }) => fix && message);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test("the cost of a list counts only what reaches the model", () => {
  expect(estimateTokens([])).toBe(0);
  expect(estimateTokens([tool()])).toBe(20);
  expect(estimateTokens([tool({ outputSchema: { description: "x".repeat(400) } })])).toBe(20);
});
