import assert from "node:assert/strict";
import { test } from "node:test";
import manifest from "../package.json" with { type: "json" };
import { connect } from "./client.ts";

for (const legacy of [false, true]) {
  test(`the server answers a ${legacy ? "legacy" : "modern"} client`, async (t) => {
    const client = await connect(t, { legacy });
    assert.equal(client.getServerVersion()?.name, manifest.name);
    const { tools } = await client.listTools();
    for (const tool of tools) assert.ok(tool.description, `${tool.name} needs a description`);
  });
}
