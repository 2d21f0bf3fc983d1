import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "./client.ts";

test("documents are listed and read as resources", async (t) => {
  const client = await connect(t);
  const { resources } = await client.listResources();
  assert.ok(resources.some(({ uri }) => uri === "docs:///example.txt"));

  const [content] = (await client.readResource({ uri: "docs:///example.txt" })).contents;
  assert.ok(content && "text" in content);
  assert.match(content.text, /^The Model Context Protocol/);
  await assert.rejects(client.readResource({ uri: "docs:///..%2Fpackage.json" }), /escapes/);
});
