// Runs the command on its command line beside a loopback MCP server that demands a token and a header.

import { spawn } from "node:child_process";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { answer } from "../support/tiny-answers.js";

const [port, token, command, ...args] = process.argv.slice(2);

createServer(async (request, response) => {
  const { authorization, "x-team": team } = request.headers;
  if (authorization !== `Bearer ${token}` || team !== "blue") return response.writeHead(403).end();
  if (request.method !== "POST") return response.writeHead(405).end();
  const reply = answer(await json(request));
  response.writeHead(reply ? 200 : 202, { "content-type": "application/json" }).end(reply);
}).listen(Number(port), "127.0.0.1", () => {
  spawn(command, args, { stdio: "inherit" }).on("exit", (status) => process.exit(status));
});
