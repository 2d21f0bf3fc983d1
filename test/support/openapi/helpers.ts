import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export const openapi = (paths, rest = {}) => ({
  openapi: "3.1.0",
  info: { title: "Shop API", version: "1" },
  servers: [{ url: "https://shop.invalid/v1" }],
  paths,
  ...rest,
});

export const string = { type: "string" };
export const parameter = (place, name, schema = string, rest = {}) => ({
  name,
  in: place,
  schema,
  ...rest,
});
export const body = (type, schema, rest = {}) => ({
  required: true,
  content: { [type]: { schema, ...rest } },
});

/** A loopback server that records what it gets. Set `answer` to change what it says. */
export async function mockServer(answer = (_, response) => response.end("ok")) {
  const mock = { requests: [], answer };
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const bytes = await buffer(request);
    const seen = { method, url, headers, bytes, body: bytes.toString(), at: Date.now() };
    mock.requests.push(seen);
    mock.answer(seen, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(mock, {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  });
}

export async function connect(entry, env) {
  const transport = new StdioClientTransport({ ...entry, env, stderr: "pipe" });
  const client = Object.assign(new Client({ name: "test", version: "1.0.0" }), { log: "" });
  transport.stderr.on("data", (chunk) => {
    client.log += chunk;
  });
  await client.connect(transport);
  return client;
}

export const textOf = ({ content }) => content.map(({ text }) => text).join("\n");
