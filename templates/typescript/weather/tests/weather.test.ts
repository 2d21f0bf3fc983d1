import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, errorOf, textOf } from "./client.ts";

test("weather finds a city in any letter case, in either unit", async (t) => {
  const client = await connect(t);
  const result = await client.callTool({ name: "weather", arguments: { city: "san francisco" } });
  assert.equal(textOf(result), "San Francisco: Foggy, 58F");

  const celsius = await client.callTool({
    name: "weather",
    arguments: { city: "Tokyo", units: "C" },
  });
  assert.deepEqual(celsius.structuredContent, {
    city: "Tokyo",
    condition: "Rain",
    temperature: 18,
    units: "C",
  });
});

test("weather names a city that it does not know", async (t) => {
  const client = await connect(t);
  const result = await client.callTool({ name: "weather", arguments: { city: "Atlantis" } });
  assert.equal(errorOf(result), "No forecast available for Atlantis");
});
