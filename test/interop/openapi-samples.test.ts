// Published sample documents, judged by our checks and by two outside ones: Prism and the Inspector.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { exampleOf } from "../../src/schema/example.ts";
import { checkProject } from "../support/openapi/check-project.js";
import { connect, mockServer, textOf } from "../support/openapi/helpers.ts";
import { WIRE_DOCUMENT } from "../support/openapi/wire-document.ts";
import { CHECKOUT } from "../support/packed-cli.js";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { node24, npmTool, uv, withPath } from "./support.ts";

const EXAMPLES = join(CHECKOUT, "node_modules/@readme/oas-examples");
const GALAXY = join(CHECKOUT, "node_modules/@scalar/galaxy/dist");
const EVERY_OPERATION = ["--allow-writes", "--max-tools", "1000"];

/** The JSON form of each sample for one language, and the YAML form for the other. */
function samples(extension) {
  const files = readdirSync(EXAMPLES, { recursive: true }).filter(
    (file) => /^\d/.test(file) && file.endsWith(extension),
  );
  return [...files.sort().map((file) => join(EXAMPLES, file)), join(GALAXY, `3.1${extension}`)];
}

describe.each([
  ["typescript", ".json"],
  ["python", ".yaml"],
])("%s", (language, extension) => {
  async function create(...flags) {
    const box = sandbox(withPath(await uv()));
    box.write("wire.json", JSON.stringify(WIRE_DOCUMENT));
    const { report } = await succeeds(
      box.json(["create", "shop", "-l", language, "--no-git", ...flags]),
    );
    return { box, ...report };
  }

  test("every sample gives sound tools, or a true cause", async () => {
    const { box, dir, entry } = await create("--tools", "none");
    const [tools, causes] = [[], new Set()];
    for (const [index, sample] of samples(extension).entries()) {
      const { report } = await box.json([
        "add",
        "openapi",
        sample,
        "--dir",
        dir,
        "--api",
        `s${index}`,
        ...EVERY_OPERATION,
      ]);
      if (!report.ok)
        causes.add(report.error.evidence ?? report.error.message.replace(sample, "it"));
      for (const { reason } of report.openapi?.skipped ?? []) causes.add(reason);
      tools.push(...(report.openapi?.tools.map(({ name }) => name) ?? []));
    }
    expect([...causes].sort()).toEqual([
      ...(extension === ".json" ? ["it has no operations."] : []),
      "it has no operations. It has webhooks, which the API sends and a tool cannot call.",
      "needs a kind of login that is not supported (mutualTLS)",
    ]);
    expect(tools.length).toBeGreaterThan(500);
    expect(await checkProject(box.exec, { dir, language, entry, tools })).toEqual(new Map());
  });

  test("the Inspector's --strict finds nothing", async () => {
    const { box, entry } = await create("--from-openapi", "wire.json", ...EVERY_OPERATION);
    const env = {
      ...withPath(await node24(), await npmTool("@modelcontextprotocol/inspector@2.19.0")),
      MCP_INSPECTOR_SECRET_STORE: "memory",
    };
    const args = [
      "--cli",
      entry.command,
      ...entry.args,
      "--method",
      "tools/list",
      "--strict",
      "--format",
      "json",
    ];
    const { stdout, all } = await succeeds(
      box.exec("unshare", ["--map-root-user", "--net", "mcp-inspector", ...args], { env }),
    );
    expect(stdout).toContain("patch_thing");
    expect(all).not.toMatch(/warning|untyped-schema|type-union/i);
  });

  test.each([
    "2.0/json/petstore.json",
    "3.0/json/petstore-expanded.json",
    "3.1/json/train-travel.json",
    "3.0/json/security.json",
  ])("Prism accepts each request made from %s", async (sample) => {
    const original = join(EXAMPLES, sample);
    const { box, entry, openapi } = await create("--from-openapi", original, ...EVERY_OPERATION);
    // Where Swagger 2.0 names no type for a body, we send JSON, and Prism takes nothing.
    const document = box.write(
      "prism.json",
      JSON.stringify({ consumes: ["application/json"], ...box.readJson(original) }),
    );
    const tools = withPath(await node24(), await npmTool("@stoplight/prism-cli@5.16.0"));
    const prism = box.exec(
      "prism",
      ["mock", document, "--host", "127.0.0.1", "--port", "0", "--multiprocess=false"],
      { env: tools },
    );
    onTestFinished(() => prism.kill() && prism);
    let log = "";
    prism.all.on("data", (chunk) => {
      log += chunk;
    });
    await expect.poll(() => log, { timeout: 120_000 }).toContain("is listening on");
    const [, url] = log.match(/listening on (http:\/\/127\.0\.0\.1:\d+)/);

    const tokens = await mockServer((_, response) => response.end('{"access_token":"token"}'));
    onTestFinished(tokens.close);
    const env = Object.fromEntries([
      ["SHOP_BASE_URL", url],
      ...openapi.secrets.map((name) => [name, "test-secret"]),
      ...openapi.secrets
        .filter((name) => name.endsWith("_CLIENT_ID"))
        .map((name) => [name.replace(/CLIENT_ID$/, "TOKEN_URL"), tokens.url]),
    ]);
    const client = await connect(entry, env);
    onTestFinished(() => client.close());
    const listed = (await client.listTools()).tools;
    for (const { name, inputSchema } of listed) {
      const result = await client.callTool({ name, arguments: withFormats(inputSchema) });
      if (result.isError) expect(textOf(result), name).toContain("The API answered");
    }
    await expect.poll(() => log.match(/the validation rules/g)).toHaveLength(listed.length);
    expect(log.match(/passed the validation rules/g), log).toHaveLength(listed.length);
  });
});

const FORMATS = {
  "date-time": "2027-01-02T03:04:05Z",
  date: "2027-01-02",
  uuid: "00000000-0000-4000-8000-000000000000",
  uri: "https://a.invalid/",
};

/** An example with every property, written as a model would after reading each one's format. */
function withFormats(schema) {
  const json = JSON.stringify(schema, (_, inner) => {
    const text =
      inner?.type === "string" && FORMATS[inner.description?.match(/Format: ([\w-]+)/)?.[1]];
    return text ? { enum: [text] } : inner;
  });
  return exampleOf(JSON.parse(json));
}
