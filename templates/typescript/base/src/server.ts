import { McpServer } from "@modelcontextprotocol/server";
import manifest from "../package.json" with { type: "json" };
import * as features from "./features.ts";
import { instructions } from "./instructions.ts";
import type { Feature } from "./tool.ts";

/** Called for each connection, so keep state that must last at module level. */
export function createServer(): McpServer {
  const { name, version, description } = manifest;
  const server = new McpServer({ name, version, description }, { instructions });
  for (const register of Object.values<Feature>(features)) register(server);
  return server;
}
