// One document with every way of sending a value, and text that tries to become code.
import { body, openapi, parameter, string } from "./helpers.ts";

export const HOSTILE = `*/ """ ''' \\ \` \${process.exit(1)} {{name}} # "); throw 1; // é`;

const list = { type: "array", items: string };
const colour = { type: "object", properties: { R: { type: "integer" }, G: { type: "integer" } } };
const file = { type: "string", format: "binary" };

/** From the table of styles in the OpenAPI specification: a list of a and "b c", then R=1, G=2. */
export const STYLES = [
  ["path", "simple", false, "/a,b%20c", "/R,1,G,2"],
  ["path", "simple", true, "/a,b%20c", "/R=1,G=2"],
  ["path", "label", false, "/.a,b%20c", "/.R,1,G,2"],
  ["path", "label", true, "/.a.b%20c", "/.R=1.G=2"],
  ["path", "matrix", false, "/;v=a,b%20c", "/;v=R,1,G,2"],
  ["path", "matrix", true, "/;v=a;v=b%20c", "/;R=1;G=2"],
  ["query", "form", false, "?v=a,b%20c", "?v=R,1,G,2"],
  ["query", "form", true, "?v=a&v=b%20c", "?R=1&G=2"],
  ["query", "spaceDelimited", false, "?v=a%20b%20c", "?v=R%201%20G%202"],
  ["query", "pipeDelimited", false, "?v=a%7Cb%20c", "?v=R%7C1%7CG%7C2"],
  ["query", "deepObject", true, "?v%5B0%5D=a&v%5B1%5D=b%20c", "?v%5BR%5D=1&v%5BG%5D=2"],
];

const styled = STYLES.map(([place, style, explode], index) => [
  `/s${index}${place === "path" ? "/{v}" : ""}`,
  {
    get: {
      operationId: `style_${index}`,
      parameters: [parameter(place, "v", { oneOf: [list, colour] }, { style, explode })],
    },
  },
]);

const secured = (operationId, ...security) => ({ get: { operationId, security } });
const posted = (operationId, requestBody) => ({ post: { operationId, requestBody } });

export const WIRE_DOCUMENT = openapi(
  {
    ...Object.fromEntries(styled),
    "/plain": {
      get: { operationId: "read" },
      head: { operationId: "peek" },
      post: { operationId: "write" },
      delete: { operationId: "delete" },
    },
    "/things/{id}": {
      parameters: [parameter("path", "id")],
      get: {
        operationId: "getThing",
        parameters: [
          parameter("query", "filter[name]"),
          parameter("query", "from"),
          parameter("query", "Schema"),
          parameter("query", "constructor"),
          parameter("query", "__proto__"),
          parameter("query", "flag", { type: "boolean", default: true }),
          parameter("query", "size", { type: "number" }),
          parameter("query", "where", undefined, {
            schema: undefined,
            content: { "application/json": { schema: colour } },
          }),
          parameter("header", "X-Trace", list),
          parameter("header", "Host"),
          parameter("cookie", "theme"),
        ],
      },
      patch: {
        operationId: "patchThing",
        parameters: [parameter("query", "id")],
        requestBody: body("application/merge-patch+json; v=V2", {
          type: "object",
          properties: {
            id: string,
            created: { ...string, readOnly: true },
            note: { type: ["string", "null"], maxLength: 20 },
            state: { ...string, default: "new" },
            labels: { ...list, uniqueItems: true },
            code: { ...string, pattern: "^[A-Z]{2}/\\d+$" },
            count: { type: "integer", exclusiveMinimum: 0 },
            kind: { const: 7 },
            basic: colour,
            prices: { type: "object", additionalProperties: { type: "number" } },
            odd: {
              type: "object",
              properties: { "a-b": string, class: string },
              required: ["a-b"],
            },
            tree: { $ref: "#/components/schemas/Tree" },
          },
        }),
      },
    },
    "/form": posted(
      "sendForm",
      body(
        "application/x-www-form-urlencoded",
        { properties: { name: string, tags: list, meta: colour } },
        { encoding: { meta: { style: "deepObject" } } },
      ),
    ),
    "/parts": posted(
      "sendParts",
      body("multipart/form-data", {
        properties: {
          name: string,
          meta: colour,
          files: { type: "array", items: { oneOf: [file, string] } },
        },
      }),
    ),
    "/image": posted("sendImage", body("image/png", file)),
    "/xml": posted("sendXml", body("application/xml", colour)),
    "/list": posted("sendList", body("application/json", list)),
    "/elsewhere?mode=fast#x": {
      get: { operationId: "elsewhere", servers: [{ url: "https://files.invalid" }] },
    },
    "/hostile": {
      get: {
        operationId: `hostile "'*/`,
        summary: HOSTILE,
        parameters: [parameter("query", HOSTILE, { enum: [HOSTILE] }, { description: HOSTILE })],
      },
    },
    "/key": secured("withKeys", { header: [], query: [], cookie: [] }),
    "/bearer": secured("withBearer", { unset: [] }, { bearer: [] }),
    "/basic": secured("withBasic", { basic: [] }),
    "/oauth": secured("withOauth", { oauth: ["read", "list"] }),
    "/unset": secured("withUnset", { unset: [] }),
  },
  {
    components: {
      schemas: {
        Tree: {
          type: "object",
          properties: {
            name: string,
            children: { type: "array", items: { $ref: "#/components/schemas/Tree" } },
          },
        },
      },
      securitySchemes: {
        header: { type: "apiKey", in: "header", name: "X-Key" },
        query: { type: "apiKey", in: "query", name: "key" },
        cookie: { type: "apiKey", in: "cookie", name: "sid" },
        unset: { type: "apiKey", in: "header", name: "X-Unset" },
        bearer: { type: "http", scheme: "Bearer" },
        basic: { type: "http", scheme: "basic" },
        oauth: {
          type: "oauth2",
          flows: { clientCredentials: { tokenUrl: "https://login.invalid/token", scopes: {} } },
        },
      },
    },
  },
);
