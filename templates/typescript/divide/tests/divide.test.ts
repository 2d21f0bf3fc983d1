import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, errorOf } from "./client.ts";

test("divide divides, but not by zero", async (t) => {
  const client = await connect(t);
  const divide = (a: number, b: number) => client.callTool({ name: "divide", arguments: { a, b } });
  assert.deepEqual((await divide(7, 2)).structuredContent, { result: 3.5 });
  assert.equal(errorOf(await divide(7, 0)), "division by zero");
});
