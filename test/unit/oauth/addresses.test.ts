import { expect, test } from "vitest";
import { canonicalUrl, isSecure } from "../../../src/oauth/addresses.ts";

test.each([
  ["https://example.com/mcp", true],
  ["http://LOCALHOST:3000/mcp", true],
  ["http://127.0.0.1/mcp", true],
  ["http://[::1]/mcp", true],
  ["http://example.com/mcp", false],
  ["http://127.0.0.1.example.com/mcp", false],
  ["http://localhost.example.com/mcp", false],
  ["file://localhost/page", false],
  ["javascript:void(0)", false],
])("%s may take part in a sign-in: %s", (address, expected) => {
  expect(isSecure(new URL(address))).toBe(expected);
});

test("spellings of one URL share a sign-in, and a query keeps its own", () => {
  expect(canonicalUrl("HTTPS://Example.com:443/mcp/#top")).toBe("https://example.com/mcp");
  expect(canonicalUrl("https://example.com/mcp?team=a")).toBe("https://example.com/mcp?team=a");
});
