// Runs an image's command inside an empty network namespace, where it may listen on every address.
// It prints what a client at the container's own address got.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout } from "node:timers/promises";

const { command, health, port, address } = JSON.parse(process.argv[2]);
const isHealthy = () => spawnSync(health[0], health.slice(1)).status === 0;

async function callWith(headers) {
  const accept = "application/json, text/event-stream";
  const params = { name: "read_file_summary", arguments: { path: "example.txt" } };
  const sent = request(`http://${address}:${port}/mcp`, {
    method: "POST",
    headers: { "content-type": "application/json", accept, host: "mcp.example.com", ...headers },
  }).end(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }));
  const [response] = await once(sent, "response");
  return { status: response.statusCode, body: (await response.toArray()).join("") };
}

const healthyBefore = isHealthy();
const server = spawn(command[0], command.slice(1), { stdio: ["ignore", "ignore", "inherit"] });
const exited = once(server, "exit");
try {
  for (let tries = 0; !isHealthy(); tries++) {
    if (tries > 200) throw new Error("The health check never passed");
    await setTimeout(100);
  }
  const authorization = `Bearer ${process.env.MCP_AUTH_TOKEN}`;
  const seen = {
    healthyBefore,
    allowed: await callWith({ authorization }),
    noToken: await callWith({}),
    foreignHost: await callWith({ authorization, host: "other.example" }),
    foreignOrigin: await callWith({ authorization, origin: "https://other.example" }),
  };
  server.kill("SIGTERM");
  console.log(JSON.stringify({ ...seen, exitCode: (await exited)[0] }));
} finally {
  server.kill("SIGKILL");
}
