// Published sample documents, judged by our checks and by two outside ones: Prism and the Inspector.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { exampleOf } from "../../src/generate/example.ts";
import { checkProject } from "../openapi/check-project.js";
import { connect, textOf } from "../openapi/support.ts";
import { WIRE_DOCUMENT } from "../openapi/wire-document.ts";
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
    expect([...causes].sort()).toEqual([]);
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
    const document = join(EXAMPLES, sample);
    const { box, entry, openapi } = await create("--from-openapi", document, ...EVERY_OPERATION);
    const tools = withPath(await node24(), await npmTool("@stoplight/prism-cli@5.16.0"));
    const prism = box.exec(
      "prism",
      ["mock", document, "--host", "127.0.0.1", "--port", "0", "--multiprocess=false"],
      { env: tools },
    );
    onTestFinished(() => void prism.kill());
    let log = "";
    prism.all.on("data", (chunk) => {
      log += chunk;
    });
    await expect.poll(() => log, { timeout: 120_000 }).toContain("is listening on");
    const [, url] = log.match(/listening on (http:\/\/127\.0\.0\.1:\d+)/);

    const secrets = openapi.secrets.filter((name) => !name.includes("_CLIENT_"));
    const env = {
      ...Object.fromEntries(secrets.map((name) => [name, "test-secret"])),
      SHOP_BASE_URL: url,
    };
    const client = await connect(entry, env);
    onTestFinished(() => client.close());
    const listed = (await client.listTools()).tools;
    for (const { name, inputSchema } of listed) {
      const result = await client.callTool({ name, arguments: withFormats(inputSchema) });
      if (result.isError) expect(textOf(result), name).toContain("The API answered");
    }
    const verdicts = () =>
      log.match(
        /passed the validation rules|did not pass the validation rules.*|Route not resolved/g,
      );
    await expect.poll(verdicts).toEqual(listed.map(() => "passed the validation rules"));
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
