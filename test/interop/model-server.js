// Usage: node model-server.js PORT CALLS PROGRAM [ARGUMENT...]
// Runs a client against a scripted model on loopback, which makes the calls in CALLS (JSON) in turn.
// Prints the tools that the model was last offered, and the result of each call as the model got it.
//
// A call is { name, args }. With `before`, a command line, the model first runs that to its end.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { APIS } from "./model-apis.js";

const [port, script, ...client] = process.argv.slice(2);
const calls = JSON.parse(script);
let seen = { tools: [], results: [] };

async function run([program, ...args]) {
  const [status] = await once(spawn(program, args, { stdio: ["ignore", 2, 2] }), "exit");
  return status ?? 1;
}

function eventText(event) {
  const name = event.type ? `event: ${event.type}\n` : "";
  return `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
}

const server = createServer(async (request, response) => {
  const api = APIS.find(({ path }) => path.test(request.url));
  if (!api) return response.end('{"totalTokens":1,"input_tokens":1}');
  const turn = api.read(await json(request));
  // A request without tools, such as for a title, is no step of the conversation.
  const isStep = turn.tools.length > 0;
  if (isStep) seen = turn;
  const call = isStep ? calls[turn.results.length] : undefined;
  if (call?.before) await run(call.before);
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  response.end(api.reply(call, `call_${turn.results.length}`).map(eventText).join(""));
});
await once(server.listen(Number(port), "127.0.0.1"), "listening");

const status = await run(client);
process.stdout.write(JSON.stringify(seen), () => process.exit(status));
