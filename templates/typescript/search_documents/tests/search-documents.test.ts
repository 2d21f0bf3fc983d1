import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, textOf } from "./client.ts";

test("search_documents finds lines, and checks its arguments", async (t) => {
  const client = await connect(t);
  const search = (query: string, max_results?: number) =>
    client.callTool({ name: "search_documents", arguments: { query, max_results } });

  const { matches } = JSON.parse(textOf(await search("PROTOCOL model context", 100)));
  assert.ok(
    matches.some(
      ({ path, line }: { path: string; line: number }) => path === "example.txt" && line === 1,
    ),
  );
  assert.equal(JSON.parse(textOf(await search("a", 1))).has_more, true);
  assert.equal((await search("")).isError, true);
  assert.equal((await search("tools", 101)).isError, true);
});
