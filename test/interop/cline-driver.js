// Runs Cline's CLI against a mock model, and prints the names of the tools that it offers the model.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const [cline] = process.argv.slice(2);
const run = (...args) => once(spawn(cline, args, { stdio: "inherit" }), "exit");

const model = createServer(async (request, response) => {
  if (request.method !== "POST") return response.writeHead(404).end();
  const { tools } = await json(request);
  console.log(`\ntools: ${tools.map((tool) => tool.function.name).join(" ")}`);
  process.exit(0);
});
await once(model.listen(0, "127.0.0.1"), "listening");

const base = `http://127.0.0.1:${model.address().port}/v1`;
await run("auth", "-p", "openai-compatible", "-k", "made-up", "-m", "mock", "-b", base);
await run("say hello");
throw new Error("Cline ended without asking the model.");
