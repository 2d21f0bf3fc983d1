import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, errorOf, textOf } from "./client.ts";

test("read_file_summary previews a document", async (t) => {
  const client = await connect(t);
  const result = await client.callTool({
    name: "read_file_summary",
    arguments: { path: "example.txt" },
  });
  assert.match(JSON.parse(textOf(result)).preview, /^The Model Context Protocol/);
});

test("read_file_summary reads only files, and only under docs/", async (t) => {
  const client = await connect(t);
  const errorFor = async (path: string) =>
    errorOf(await client.callTool({ name: "read_file_summary", arguments: { path } }));
  assert.equal(await errorFor("../package.json"), "Path escapes allowed root");
  assert.equal(await errorFor("../docs-private/plan.txt"), "Path escapes allowed root");
  assert.equal(await errorFor("missing.txt"), "File not found");
  assert.equal(await errorFor("."), "Not a file");
});
