import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "./client.ts";

test("summarize_document puts the document in the prompt", async (t) => {
  const client = await connect(t);
  const { messages } = await client.getPrompt({
    name: "summarize_document",
    arguments: { path: "example.txt" },
  });
  assert.ok(messages[0]?.content.type === "text");
  assert.match(messages[0].content.text, /^Summarize example.txt.*Model Context Protocol/s);
});
