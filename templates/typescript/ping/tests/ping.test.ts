import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "./client.ts";

test("ping answers pong", async (t) => {
  const client = await connect(t);
  const result = await client.callTool({ name: "ping", arguments: {} });
  assert.deepEqual(result.structuredContent, { ok: true, message: "pong" });
});
