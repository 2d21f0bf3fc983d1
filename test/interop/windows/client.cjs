// client.cjs ENTRY COUNT CALLS: starts a server COUNT times at once, with a plain spawn as a client does.
// Prints each start's results of the tool calls, as JSON.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");

const [entry, count, calls] = process.argv.slice(2).map((text) => JSON.parse(text));

async function session() {
  const stdio = ["pipe", "pipe", "inherit"];
  const server = spawn(entry.command, entry.args, { cwd: "C:\\", stdio });
  const exited = once(server, "exit");
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let id = 0;
  async function request(method, params) {
    send({ id: ++id, method, params });
    return JSON.parse((await lines.next()).value).result;
  }
  const clientInfo = { name: "test", version: "1" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  const results = [];
  for (const call of calls) results.push(await request("tools/call", call));
  server.stdin.end();
  await exited;
  return results;
}

Promise.all(Array.from({ length: count }, session)).then((all) => console.log(JSON.stringify(all)));
