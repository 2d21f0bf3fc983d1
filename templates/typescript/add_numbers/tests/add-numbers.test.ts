import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, errorOf } from "./client.ts";

test("add_numbers adds, and refuses a sum that overflows", async (t) => {
  const client = await connect(t);
  const add = (a: number, b: number) =>
    client.callTool({ name: "add_numbers", arguments: { a, b } });
  assert.deepEqual((await add(3.5, 1.2)).structuredContent, { result: 4.7 });
  assert.equal(errorOf(await add(1e308, 1e308)), "The result is not a finite number");
});
