// Real Claude Code, logged out and with no network, uses a tool that is added while it runs.

import { join } from "node:path";
import { expect, test } from "vitest";
import { clientBox } from "../support/clients.ts";
import { succeeds } from "../support/sandbox.ts";
import { callThrough } from "./model-clients.ts";
import { npmTool } from "./support.ts";

test("Claude Code calls a tool that was added in mid-conversation", async () => {
  const claude = join(await npmTool("@anthropic-ai/claude-code@2.1.358"), "claude");
  const box = clientBox();
  await succeeds(
    box.cli(["demo", "--yes", "--tools", "ping", "--client", "claude-code", "--watch"]),
  );
  const add = [process.execPath, box.bin, "add", "tool", "greet", "--param", "who:string"];
  const ping = { server: "demo", tool: "ping" };

  const { tools, results } = await callThrough("claude-code", claude, box, [
    ping,
    // This call waits for the reload. The next leaves Claude Code a step in which to list the tools.
    { ...ping, before: ["sh", "-c", 'cd demo && exec "$@"', "sh", ...add] },
    { ...ping, before: ["sleep", "2"] },
    { server: "demo", tool: "greet", args: { who: "Ada Lovelace" } },
  ]);
  expect(tools.map(({ name }) => name)).toContain("mcp__demo__greet");
  expect(results).toEqual(
    ["pong", "pong", "pong", "Ada Lovelace"].map((text) => expect.stringContaining(text)),
  );
});
