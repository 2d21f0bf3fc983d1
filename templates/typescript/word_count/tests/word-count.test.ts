import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "./client.ts";

test("word_count counts words, code points and lines", async (t) => {
  const client = await connect(t);
  const count = async (text: string) =>
    (await client.callTool({ name: "word_count", arguments: { text } })).structuredContent;
  assert.deepEqual(await count("one  two\n🙂"), { words: 3, characters: 10, lines: 2 });
  assert.deepEqual(await count(""), { words: 0, characters: 0, lines: 0 });
});
