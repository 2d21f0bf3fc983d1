import { parse } from "node:path";
import { Client as ModernClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernTransport } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export const ERAS = ["legacy", "modern"];

/** Starts an entry from the root folder with an empty environment, through an official client. */
export async function withServer(entry, use, { era = "modern", env = {} } = {}) {
  const variables = { ...entry.env, ...env };
  // The SDKs pass on some of our own variables, and `env -i` takes them away again.
  const launch =
    process.platform === "win32"
      ? { ...entry, env: variables }
      : {
          command: "/usr/bin/env",
          args: [
            "-i",
            ...Object.entries(variables).map((pair) => pair.join("=")),
            entry.command,
            ...entry.args,
          ],
        };
  const options = { ...launch, cwd: parse(process.cwd()).root, stderr: "pipe" };
  const identity = { name: "tests", version: "0" };
  const [client, transport] =
    era === "legacy"
      ? [new LegacyClient(identity), new LegacyTransport(options)]
      : [
          new ModernClient(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
          new ModernTransport(options),
        ];
  let stderr = "";
  transport.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text;
  });
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  try {
    await client.connect(transport).catch((error) => {
      throw new Error(`${error.message}\n${stderr}`);
    });
    // After a listing, both clients check each result against its tool's output schema.
    const tools = client.getServerCapabilities().tools ? (await client.listTools()).tools : [];
    return await use({
      client,
      tools,
      call,
      stderr: () => stderr,
      async data(name, args) {
        const result = await call(name, args);
        if (result.isError) throw new Error(`${name} failed: ${result.content[0].text}\n${stderr}`);
        return result.structuredContent;
      },
      async error(name, args) {
        const result = await call(name, args);
        const { ok, error } = JSON.parse(result.content[0].text);
        if (!result.isError || ok !== false)
          throw new Error(`${name} did not fail: ${result.content[0].text}`);
        return error;
      },
    });
  } finally {
    await client.close();
  }
}
