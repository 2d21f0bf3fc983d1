#!/usr/bin/env node
// Checked before the program loads, so that an old Node gets a message and not a syntax error.
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(
    `create-mcp-server needs Node 20.19 or later. This is Node ${process.versions.node}.`,
  );
  process.exit(1);
}
// From Node 22, later runs reuse what V8 has compiled.
require("node:module").enableCompileCache?.();
require("../dist/chunks/main.cjs");
