// Usage: node gemini-model.js CALLS PROGRAM [ARGUMENT...]
// Runs Gemini CLI against a scripted model on loopback, which makes the calls in CALLS (JSON) in
// turn. Prints the tools that the model was offered and the responses that it got.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const [script, program, ...args] = process.argv.slice(2);
const calls = JSON.parse(script);
let seen = { tools: [], responses: [] };

const server = createServer(async (request, response) => {
  const { contents = [], tools = [] } = await json(request).catch(() => ({}));
  if (!request.url.includes(":streamGenerateContent")) return response.end('{"totalTokens":1}');
  seen = {
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
    responses: contents.flatMap(({ parts }) => parts.flatMap((one) => one.functionResponse ?? [])),
  };
  const functionCall = calls[seen.responses.length];
  const parts = [functionCall ? { functionCall } : { text: "Finished." }];
  const candidates = [{ content: { role: "model", parts }, finishReason: "STOP" }];
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  response.end(`data: ${JSON.stringify({ candidates })}\n\n`);
});
await once(server.listen(0, "127.0.0.1"), "listening");

const env = { ...process.env, GOOGLE_GEMINI_BASE_URL: `http://127.0.0.1:${server.address().port}` };
const [status] = await once(spawn(program, args, { env, stdio: ["ignore", 2, 2] }), "exit");
process.stdout.write(JSON.stringify(seen), () => process.exit(status ?? 1));
