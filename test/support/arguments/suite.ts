// How a generated server reads a tool's arguments. Both languages must pass cases.json.

import { readFileSync } from "node:fs";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  body,
  connect,
  mockServer,
  openapi,
  parameter,
  string,
  textOf,
} from "../openapi/helpers.ts";
import { sandbox, succeeds } from "../sandbox.ts";

const fixture = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const integer = { type: "integer" };
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });

const NOTE = object({
  value: {},
  title: string,
  due: { ...string, nullable: true },
  filter: object({ min: integer, max: integer }),
  ids: { type: "array", items: integer, uniqueItems: true },
  odd: object({ "a-b": integer }),
  meta: object({ min: integer }, { additionalProperties: true }),
  free: { type: "object" },
  pet: object({ kind: string }, { discriminator: { propertyName: "kind" } }),
  mixed: { anyOf: [object({ a: integer }), object({ b: integer })] },
  wait_for_previous: { type: "boolean" },
});

const DOCUMENT = openapi({
  "/orders": {
    delete: { operationId: "delOrders", parameters: [parameter("query", "customerId")] },
  },
  "/users/{id}": {
    delete: { operationId: "delUser", parameters: [parameter("path", "id", integer)] },
  },
  "/note": { put: { operationId: "putNote", requestBody: body("application/json", NOTE) } },
});

const ADD_ECHO_TOOLS = {
  typescript(box) {
    box.write("shop/src/tools/echo.ts", fixture("echo.ts"));
    box.write("shop/src/features.ts", 'export * from "./tools/echo.ts";\n', { flag: "a" });
  },
  python: (box) => box.write("shop/src/shop_server/tools/echo.py", fixture("echo.py")),
};

export function argumentsSuite(language, environment = async () => ({})) {
  let [api, client] = [];
  const call = (name, sent) => client.callTool({ name, arguments: sent });

  beforeAll(async () => {
    const box = sandbox(await environment());
    box.write("shop.json", JSON.stringify(DOCUMENT));
    const flags = ["-l", language, "--tools", "ping", "--no-git"];
    const fromApi = ["--from-openapi", "shop.json", "--allow-writes"];
    const { report } = await succeeds(box.json(["create", "shop", ...flags, ...fromApi]));
    const parameters = ["count:integer", "tags?:string[]", "loud?:boolean"];
    const add = ["add", "tool", "added", ...parameters.flatMap((one) => ["--param", one])];
    await succeeds(box.cli(add, { cwd: "shop" }));
    ADD_ECHO_TOOLS[language](box);
    api = await mockServer();
    client = await connect(report.entry, { SHOP_BASE_URL: api.url });
    await client.listTools();
  });
  afterAll(async () => {
    await client?.close();
    api?.close();
  });

  describe.each(JSON.parse(fixture("cases.json")))("$tool: $about", ({ tool, cases }) => {
    test.each(cases.map((one) => [JSON.stringify(one.sent), one]))("%s", async (_, one) => {
      const { sent, refused, taken, contains, request } = { ...one, ...one[language] };
      api.requests.length = 0;
      const result = await call(tool, sent);
      const text = textOf(result);
      expect(Boolean(result.isError), text).toBe(refused !== undefined);
      if (refused) {
        expect(JSON.parse(text).error).toMatch(/^Invalid arguments\. /);
        expect(JSON.parse(text).error).toContain(refused);
      }
      if (taken) expect(JSON.parse(text)).toEqual(taken);
      if (contains) expect(text).toContain(contains);
      const seen = api.requests.map(({ method, url, body }) => `${method} ${url} ${body}`.trim());
      expect(seen).toEqual(request ? [request] : []);
    });
  });

  test("any number arrives the same as text, and any text stays text", async () => {
    const finite = fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0);
    const texts = fc.oneof(fc.json(), fc.string());
    const property = fc.asyncProperty(fc.maxSafeInteger(), finite, texts, async (...values) => {
      const [count, ratio, text] = values;
      const unchanged = { text, anything: text };
      const result = await call("scalars", { count: `${count}`, ratio: `${ratio}`, ...unchanged });
      expect(JSON.parse(textOf(result))).toEqual({ count, ratio, ...unchanged });
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test("long and deep arguments are answered promptly", { timeout: 30_000 }, async () => {
    const digits = await call("scalars", { ratio: `0.1${"0".repeat(1e6)}1` });
    expect(textOf(digits)).toContain("ratio: expected number");
    const points = JSON.stringify(Array(20_000).fill({ x: "1" }));
    expect(JSON.parse(textOf(await call("nested", { points }))).points).toHaveLength(20_000);
    const tree = `${'{"size":1,"children":['.repeat(20_000)}${"]}".repeat(20_000)}`;
    expect(textOf(await call("nested", { tree }))).toContain("Invalid arguments");
  });
}
