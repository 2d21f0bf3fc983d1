// Reading documents: their forms, their references and their limits.

import { symlinkSync, truncateSync } from "node:fs";
import { dump } from "js-yaml";
import { expect, onTestFinished, test } from "vitest";
import { convertOperations } from "../../../../src/addons/openapi/convert/operations.ts";
import { baseAddress } from "../../../../src/addons/openapi/convert/servers.ts";
import { loadDocument } from "../../../../src/addons/openapi/read/document.ts";
import { listOperations } from "../../../../src/addons/openapi/read/operations.ts";
import { locate } from "../../../../src/addons/openapi/read/source.ts";
import { Catalog } from "../../../../src/addons/openapi/selection.ts";
import { body, mockServer, openapi, parameter, string } from "../../../support/openapi/helpers.ts";
import { sandbox } from "../../../support/sandbox.ts";

const box = sandbox();
const save = (file, content) =>
  box.write(
    file,
    typeof content === "object" && !Buffer.isBuffer(content) ? JSON.stringify(content) : content,
  );

async function read(place) {
  const document = await loadDocument(locate(place, box.host), new AbortController().signal);
  const { operations, skipped } = listOperations(document);
  const converted = convertOperations(document, operations, operations);
  const reasons = [...skipped, ...converted.skipped].map(({ operation, reason }) => [
    operation,
    reason,
  ]);
  return {
    ...converted,
    operations,
    address: baseAddress(document),
    reasons: Object.fromEntries(reasons),
  };
}
const endpointOf = async (document) => (await read(save("one.json", document))).endpoints[0];
const taking = ($ref) => ({ post: { requestBody: body("application/json", { $ref }) } });

test("JSON and YAML give the same tools, however they are saved", async () => {
  const document = openapi({
    "/a": {
      get: {
        summary: "Café",
        parameters: [parameter("query", "on", { ...string, enum: ["2020-01-01"] })],
      },
    },
  });
  const { inputSchema, description } = await endpointOf(document);
  const json = JSON.stringify(document, null, 2);
  const yaml = dump(document).replaceAll("'", "");
  for (const text of [
    yaml,
    `\ufeff${yaml.replaceAll("\n", "\r\n")}`,
    `\ufeff${json}`,
    json.replace(/\n}$/, ",\n}"),
  ]) {
    expect((await read(save("saved.txt", text))).endpoints).toMatchObject([
      { inputSchema, description },
    ]);
  }
  const merged =
    "openapi: 3.0\nx-get: &get {summary: Shared}\npaths:\n  /a:\n    get:\n      <<: *get\n";
  expect((await read(save("merged.yaml", merged))).endpoints[0].description).toBe("Shared");
});

const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);

test.each([
  ["", 'no "openapi" or "swagger" field'],
  ["<!doctype html>", "web page"],
  ['{"swaggerVersion":"1.2"}', "version 1.2"],
  ['{"openapi":"3.0.0",\n"paths": {', /not valid JSON or YAML.*\(\d+:\d+\)/],
  [Buffer.from("\ufeffopenapi: 3.0.0", "utf16le"), "not UTF-8"],
  ["[".repeat(1e6), "nested more than 200"],
  [`a: ${"[".repeat(1e4)}`, "nested more than 200"],
  [`a: &a 1\nb: [${"*a,".repeat(10_001)}]`, "more than 10000 YAML aliases"],
  [`a0: &a0 1\n${bomb.join("\n")}`, "aliases that expand"],
])("refusal %# names its cause", async (text, cause) => {
  await expect(read(save("bad.yaml", text))).rejects.toThrow(cause);
});

test("a missing file, a folder and a file past 64 MB are refused", async () => {
  truncateSync(save("huge.json", "{"), 64 * 2 ** 20 + 1);
  await expect(read("huge.json")).rejects.toThrow("limit of 64 MB");
  await expect(read("missing.json")).rejects.toThrow("does not exist");
  await expect(read(".")).rejects.toThrow("is a folder");
});

test("references cross files and go in circles, but stay in the document's folder", async () => {
  const elsewhere = await mockServer();
  onTestFinished(elsewhere.close);
  save("api-private/secret.json", string);
  save(
    "api/parts/pet one.yaml",
    "properties:\n  owner: {$ref: '../main.json#/components/schemas/Owner'}\n  tag: {$ref: '#/$defs/tag'}\n$defs: {tag: {type: integer}}",
  );
  save("api/parts/path.json", taking("pet%20one.yaml"));
  symlinkSync(box.path("api-private"), box.path("api/link"), "junction");
  const paths = {
    "/pets": { $ref: "./parts/path.json" },
    "/up": taking("../api-private/secret.json"),
    "/link": taking("link/secret.json"),
    "/remote": taking(`${elsewhere.url}/x.json`),
    "/gone": taking("gone.json"),
    "/loop": { $ref: "#/paths/~1loop" },
  };
  const schemas = { Owner: { properties: { pet: { $ref: "parts/pet one.yaml" } } } };
  const { endpoints, reasons } = await read(
    save("api/main.json", openapi(paths, { components: { schemas } })),
  );
  expect(endpoints).toHaveLength(1);
  expect(endpoints[0].inputSchema.properties).toEqual({
    owner: {
      type: "object",
      properties: { pet: { type: "object", description: expect.stringContaining("same shape") } },
    },
    tag: { type: "integer" },
  });
  expect(reasons).toEqual({
    "POST /up": expect.stringContaining("outside the document's folder"),
    "POST /link": expect.stringContaining("outside the document's folder"),
    "POST /remote": expect.stringContaining("another origin"),
    "POST /gone": "refers to gone.json, which does not exist",
    "/loop": expect.stringContaining("only refers to itself"),
  });
  expect(elsewhere.requests).toEqual([]);
});

test("a document at a URL may refer only to its own origin, and its password is not shown", async () => {
  const elsewhere = await mockServer();
  const paths = {
    "/a": taking("/a.json"),
    "/away": taking("away.json"),
    "/file": taking(`file://${save("local.json", string)}`),
  };
  const files = {
    "/docs/api.json?token=hunter2": openapi(paths, { servers: [{ url: "../v2" }] }),
    "/a.json": string,
  };
  const site = await mockServer(({ url }, response) => {
    if (url === "/docs/away.json") response.writeHead(302, { Location: elsewhere.url });
    else if (!files[url]) response.writeHead(404);
    response.end(JSON.stringify(files[url]));
  });
  for (const mock of [site, elsewhere]) onTestFinished(mock.close);
  const login = site.url.replace("//", "//me:hunter2@");
  const { endpoints, reasons, address } = await read(`${login}/docs/api.json?token=hunter2`);
  expect([endpoints.length, address.url, elsewhere.requests]).toEqual([1, `${site.url}/v2`, []]);
  expect(Object.values(reasons)).toEqual(Array(2).fill(expect.stringContaining("another origin")));
  expect(site.requests[0].headers.authorization).toBe(`Basic ${btoa("me:hunter2")}`);
  await expect(read(`${login}/nope?token=hunter2`)).rejects.toThrow(
    `${site.url}/nope was answered with status 404.`,
  );
});

test.each([
  [
    {
      servers: [
        {
          url: "https://{region}.invalid/{v}/",
          variables: { region: { default: "eu" }, v: { enum: ["v2"] } },
        },
      ],
    },
    "https://eu.invalid/v2",
  ],
  [{ servers: [{ url: "http://a.invalid" }, { url: "https://a.invalid" }] }, "https://a.invalid"],
  [{ servers: [{ url: "https://{tenant}.invalid" }] }, undefined],
  [{ servers: [{ url: "/v1" }] }, undefined],
  [
    { openapi: undefined, swagger: "2.0", host: "a.invalid", basePath: "v3" },
    "https://a.invalid/v3",
  ],
])("the base URL of %j", async (fields, url) => {
  expect((await read(save("base.json", openapi({}, fields)))).address.url).toBe(url);
});

test("Swagger 2.0's collections, forms and logins", async () => {
  const list = { type: "array", items: string };
  const parameters = [
    { name: "csv", in: "query", ...list },
    { name: "multi", in: "query", ...list, collectionFormat: "multi" },
    { name: "photo", in: "formData", type: "file", required: true },
    { name: "Authorization", in: "header", type: "string" },
  ];
  const endpoint = await endpointOf({
    swagger: "2.0",
    securityDefinitions: { app: { type: "oauth2", flow: "application", tokenUrl: "/token" } },
    paths: { "/a/{undeclared}": { post: { parameters, security: [{ app: ["write"] }] } } },
  });
  expect(endpoint).toMatchObject({
    body: { kind: "multipart" },
    auth: [[{ kind: "clientCredentials" }]],
    scopes: ["write"],
  });
  expect(endpoint.inputSchema.required).toEqual(["undeclared", "photo"]);
  expect(endpoint.arguments.map(({ name, style }) => [name, style])).toEqual([
    ["undeclared", undefined],
    ["csv", { style: "form", explode: false }],
    ["multi", undefined],
    ["photo", undefined],
  ]);
});

test("patterns match ids, tags and paths as people type them", async () => {
  const paths = {
    "/pets": { get: { operationId: "listPets", tags: ["Pet Shop"] }, post: {} },
    "/pets/{id}": { get: {} },
    "/petsitters": { get: {} },
  };
  const { operations } = await read(save("patterns.json", openapi(paths)));
  const found = (pattern) =>
    new Catalog(operations, new Map()).matching(pattern).map((one) => operations.indexOf(one));
  expect(["LISTPETS", "list_pets", "pet-shop", "list*"].map(found)).toEqual(Array(4).fill([0]));
  expect(["/pets", "post /pets", "/pets/*", "/pets/**", "/pets/{id}"].map(found)).toEqual([
    [0, 1],
    [1],
    [2],
    [0, 1, 2],
    [2],
  ]);
});

test("unquoted YAML keeps its spelling where text is wanted, and its value elsewhere", async () => {
  const yaml = `openapi: 3.0
servers: [{ url: "https://a.invalid/v{v}", variables: { v: { default: 1.0 } } }]
paths:
  /a:
    get:
      parameters:
        - { name: text, in: query, required: True, schema: { type: string, enum: [1.0, 2.10, 007, True, "\\0"] } }
        - { name: size, in: query, schema: { type: number, enum: [1.0, 2.50] } }
        - { name: deep, in: query, schema: { properties: { variables: { type: array, items: { enum: [1.0] } } } } }
        - { name: map, in: query, schema: { properties: { 1.0: { type: integer, maximum: 0x10 } } } }
`;
  const { address, endpoints } = await read(save("odd.yaml", yaml));
  expect(address.url).toBe("https://a.invalid/v1.0");
  expect(endpoints[0].inputSchema).toMatchObject({
    required: ["text"],
    properties: {
      text: { enum: ["1.0", "2.10", "007", "True", "\0"] },
      size: { enum: [1, 2.5] },
      deep: { properties: { variables: { items: { enum: [1] } } } },
      map: { properties: { "1.0": { maximum: 16 } } },
    },
  });
});

test("a document in Latin-1 is refused, and not garbled", async () => {
  const latin = Buffer.from(JSON.stringify(openapi({ "/Zürich": { get: {} } })), "latin1");
  await expect(read(save("latin.json", latin))).rejects.toThrow("is not UTF-8 text");
});

test("a glob takes a method only where it names one", async () => {
  const paths = {
    "/blog": { get: { tags: ["posts"] } },
    "/wipe": { post: { operationId: "wipe" } },
  };
  const catalog = new Catalog((await read(save("one.json", openapi(paths)))).operations, new Map());
  const keys = (pattern) => catalog.matching(pattern).map(({ key }) => key);
  expect(["post*", "*post*", "post /*", "POST *", "* /wipe"].map(keys)).toEqual([
    ["GET /blog"],
    ["GET /blog"],
    ...Array(3).fill(["POST /wipe"]),
  ]);
  // What a stored choice left out stays out, and what it took in stays in.
  const both = catalog.operations;
  expect(catalog.matching("post*", "--exclude")).toHaveLength(2);
  expect(new Catalog(both, new Map(), ["POST /wipe"]).matching("post*")).toHaveLength(2);
});

test("a credential is no argument, however its parameter is spelt", async () => {
  const parameters = [parameter("Header", " authorization ")];
  const { inputSchema } = await endpointOf(openapi({ "/a": { get: { parameters } } }));
  expect(inputSchema.properties).toEqual({});
});
