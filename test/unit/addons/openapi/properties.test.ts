import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { isPortablePattern } from "../../../../src/addons/openapi/convert/constraints.ts";
import { convertOperations } from "../../../../src/addons/openapi/convert/operations.ts";
import { portableSchema } from "../../../../src/addons/openapi/convert/schema.ts";
import { nameTools } from "../../../../src/addons/openapi/names.ts";
import { listOperations } from "../../../../src/addons/openapi/read/operations.ts";
import { checkTools } from "../../../../src/doctor/rules/tool.ts";
import { usesJsonSchema, zodArguments } from "../../../../src/languages/typescript/zod.ts";
import { exampleOf } from "../../../../src/schema/example.ts";
import { body, openapi } from "../../../support/openapi/helpers.ts";

const RUNS =
  process.env.npm_lifecycle_event === "fuzz" ? { numRuns: 5000 } : { numRuns: 150, seed: 6 };
const validator = new AjvJsonSchemaValidator();
const accepts = (schema) => {
  const check = validator.getValidator(schema);
  return (value) => check(value).valid;
};

/** As a tool reads it: an object that lists its properties has no others, unless it says so. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, inner) =>
    inner?.properties ? { additionalProperties: false, ...inner } : inner,
  );

const key = fc.constantFrom("a", "b", "c");
const small = fc.integer({ min: 0, max: 3 });
const typed = (type, optional) =>
  fc.record(
    { type: fc.constantFrom(type, [type, "null"]), ...optional },
    { requiredKeys: ["type"] },
  );
const { schema: schemas, value: values } = fc.letrec((tie) => {
  const some = fc.array(tie("schema"), { minLength: 1, maxLength: 3 });
  return {
    schema: fc.oneof(
      { maxDepth: 3 },
      typed("string", {
        minLength: small,
        maxLength: small,
        pattern: fc.constantFrom("^a+$", "^(b|c)\\d{2}$", "(?=a)"),
      }),
      typed("integer", { minimum: small, exclusiveMaximum: small }),
      typed("number", { exclusiveMinimum: small, maximum: small }),
      fc.record({
        enum: fc.uniqueArray(fc.constantFrom("a", "b", 1, 1.5, true, null), { minLength: 1 }),
      }),
      typed("array", { items: tie("schema"), minItems: small, uniqueItems: fc.boolean() }),
      typed("object", {
        properties: fc.dictionary(key, tie("schema")),
        required: fc.uniqueArray(key),
        additionalProperties: fc.oneof(fc.boolean(), tie("schema")),
      }),
      key.chain((name) => fc.record({ [{ a: "allOf", b: "anyOf", c: "oneOf" }[name]]: some })),
      fc.record({
        type: fc.constant("object"),
        properties: fc.dictionary(key, tie("schema")),
        anyOf: some,
      }),
    ),
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom("a", "aa", "b12", "", 0, 1, 1.5, 2, true, null),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { noNullPrototype: true }),
    ),
  };
});

test("a portable schema takes all that the original does, and its zod form only refuses unlisted names", () => {
  fc.assert(
    fc.property(
      schemas,
      fc.array(values, { minLength: 40, maxLength: 40 }),
      (original, samples) => {
        const portable = portableSchema({}, original);
        const inputSchema = {
          type: "object",
          properties: { value: portable },
          required: ["value"],
        };
        expect(checkTools([{ name: "a", description: "b", inputSchema }])).toEqual([]);
        const [before, after, asTool] = [original, portable, closed(portable)].map(accepts);
        const zod =
          !usesJsonSchema(inputSchema) &&
          new Function("z", `return ${zodArguments(inputSchema)}`)(z);
        expect(asTool(exampleOf(portable, 3))).toBe(true);
        for (const value of samples) {
          if (before(value)) expect(after(value), JSON.stringify(value)).toBe(true);
          if (zod)
            expect(zod.safeParse({ value }).data).toEqual(asTool(value) ? { value } : undefined);
        }
      },
    ),
    RUNS,
  );
});

test("one choice's property keeps its type only if no other choice takes that name freely", () => {
  const kindBeside = (other) =>
    portableSchema(
      {},
      { properties: { id: {} }, anyOf: [{ properties: { kind: { type: "string" } } }, other] },
    ).properties.kind;
  expect(kindBeside({ properties: { size: {} } })).toEqual({ type: "string" });
  expect(kindBeside({ type: "object" })).toEqual({});
  expect(kindBeside({ additionalProperties: { type: "number" } })).toEqual({
    anyOf: [{ type: "string" }, { type: "number" }],
  });
});

test("schemas that multiply through references stay small", () => {
  for (const shape of [
    (inner) => ({ properties: { ...Array(9).fill(inner) } }),
    (inner) => ({ oneOf: Array(9).fill(inner) }),
    (inner) => ({ allOf: Array(9).fill(inner) }),
    (items) => ({ items }),
  ]) {
    const all = Array.from({ length: 2000 }, (_, n) => shape({ $ref: String((n + 1) % 2000) }));
    expect(JSON.stringify(portableSchema({ target: (n) => all[n] }, all[0])).length).toBeLessThan(
      20_000,
    );
  }
});

test("nonsense anywhere in an operation gives a sound tool or a reason", () => {
  const keyword = fc.constantFrom(
    ..."type enum items properties required allOf oneOf format name in schema content style default pattern servers security url".split(
      " ",
    ),
  );
  const { junk } = fc.letrec((tie) => ({
    junk: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(
        null,
        1,
        true,
        "",
        "query",
        "path",
        "object",
        "array",
        "constructor",
        "__proto__",
        "é [",
      ),
      fc.array(tie("junk"), { maxLength: 3 }),
      fc.dictionary(keyword, tie("junk")),
    ),
  }));
  fc.assert(
    fc.property(fc.string(), junk, junk, junk, (path, fields, one, schema) => {
      const post = {
        ...Object(fields),
        parameters: [one, { in: "query", name: path, schema }],
        requestBody: body("application/json", schema),
      };
      const document = {
        root: openapi({ [`/${path}`]: { post } }),
        url: new URL("file:///a"),
        follow: Object,
      };
      const { operations } = listOperations(document);
      const { endpoints, skipped } = convertOperations(document, operations, operations);
      expect(endpoints.length + skipped.length).toBe(1);
      expect(checkTools(endpoints.map((endpoint) => ({ ...endpoint, name: "a" })))).toEqual([]);
    }),
    RUNS,
  );
});

test("names are legal, short, distinct, and the same in any order", () => {
  const id = fc.oneof(
    fc.constantFrom("", "getV1", "get_v_1", "2fa", "一覧"),
    fc.string({ maxLength: 90, size: "max" }),
  );
  const operation = fc.record({
    id,
    method: fc.constantFrom("GET", "PUT"),
    path: fc.constantFrom("/", "/a", "/a/", "/a/{b}", "/A"),
  });
  fc.assert(
    fc.property(
      fc.uniqueArray(operation, { selector: ({ method, path }) => method + path }),
      (listed) => {
        const operations = listed.map((one) => ({ ...one, key: `${one.method} ${one.path}` }));
        const names = nameTools(operations);
        for (const name of names.values())
          expect(name).toMatch(/^(?=.{1,40}$)[a-z][a-z\d]*(_[a-z\d]+)*$/);
        expect(new Set([...names.values()].map((name) => name.replaceAll("_", ""))).size).toBe(
          listed.length,
        );
        expect(nameTools(operations.toReversed())).toEqual(names);
      },
    ),
    RUNS,
  );
});

test("only patterns that every engine takes, and matches quickly, are enforced", () => {
  expect(
    ["^[a-z0-9_-]{1,64}$", "^\\d+(\\.\\d+)?$", "^(?:a|b)/c$"].filter(isPortablePattern),
  ).toHaveLength(3);
  expect(
    [
      "(a+)+$",
      "(?=a)",
      "(a)\\1",
      "\\p{L}",
      "[[:alpha:]]",
      "\\w{1,9999}",
      "a{2,1}",
      "[a&&b]",
      "(",
      ".*.*.*x",
    ].filter(isPortablePattern),
  ).toEqual([]);
});
