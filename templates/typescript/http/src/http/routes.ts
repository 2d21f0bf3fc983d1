import type { IncomingMessage, ServerResponse } from "node:http";
import { hostHeaderValidation, originValidation, toNodeHandler } from "@modelcontextprotocol/node";
import {
  type AuthInfo,
  bearerAuthChallengeResponse,
  createMcpHandler,
  type McpHttpHandler,
  verifyBearerToken,
} from "@modelcontextprotocol/server";
import { log } from "../log.ts";
import { createServer } from "../server.ts";
import { authorizationFor } from "./auth.ts";
import type { Config } from "./config.ts";

const MAX_BODY_BYTES = 4 * 1024 * 1024;
const GEMINI_CLI = "gemini-cli-mcp-client";
const PROXY_HEADER = /forwarded|(real|client|connecting)-ip|^(via|cdn-loop)$|^(cf|x-original)-/;

type Route = (
  request: IncomingMessage & { auth?: AuthInfo },
  response: ServerResponse,
) => Promise<void>;

/** Stateless, so any replica can answer any request, from a client of either era. */
export function createRoutes(config: Config): Route {
  const options = {
    maxRequestBodySize: MAX_BODY_BYTES,
    onerror: (error: Error) => log.warn("request failed", { error }),
  };
  const mcp = toNodeHandler(namingGemini(createMcpHandler(createServer, options)), options);
  const hostIsAllowed = hostHeaderValidation(config.hostnames);
  const originIsAllowed = originValidation(config.hostnames);
  const auth = authorizationFor(config);
  const metadataPath = auth?.resourceMetadataUrl && new URL(auth.resourceMetadataUrl).pathname;

  return async (request, response) => {
    const path = request.url?.replace(/\/?(\?.*)?$/, "");
    if (path === "/health") return send(response, Response.json({ ok: true }));
    if (metadataPath && path === metadataPath) {
      const headers = { "Access-Control-Allow-Origin": "*" };
      return send(response, Response.json(auth?.metadata, { headers }));
    }
    if (path !== "/mcp") return send(response, new Response("Not Found", { status: 404 }));

    // These keep a web page from reaching the server through the browser. Each sends its own 403.
    if (!hostIsAllowed(request, response) || !originIsAllowed(request, response)) {
      const { host, origin } = request.headers;
      return log.warn("request refused: see MCP_ALLOWED_HOSTS", { host, origin });
    }
    if (!auth && isForwarded(request)) {
      const reason = "A forwarded request needs authorization, and this server has none set";
      log.warn("request refused: see MCP_AUTH_TOKEN", { reason });
      return send(response, new Response(reason, { status: 403 }));
    }
    try {
      if (auth) request.auth = await verifyBearerToken(request.headers.authorization, auth);
    } catch (error) {
      return send(response, bearerAuthChallengeResponse(error, auth));
    }
    await mcp(request, response);
  };
}

/** By default nginx adds no header, but it speaks HTTP/1.0, which no MCP client does. */
function isForwarded({ httpVersion, headers }: IncomingMessage): boolean {
  return httpVersion === "1.0" || Object.keys(headers).some((name) => PROXY_HEADER.test(name));
}

/**
 * Gemini CLI needs a tool's errors in another form, and says who it is only in `initialize`.
 * So it gets its name as a session id, which it sends back with every request. Nothing is stored.
 */
function namingGemini(handler: McpHttpHandler): Pick<McpHttpHandler, "fetch"> {
  return {
    async fetch(request, options) {
      const isOpening = !request.headers.has("mcp-protocol-version");
      const isGemini = isOpening && (await request.clone().text()).includes(`"${GEMINI_CLI}"`);
      const response = await handler.fetch(request, options);
      if (isGemini) response.headers.set("mcp-session-id", GEMINI_CLI);
      return response;
    },
  };
}

async function send(response: ServerResponse, answer: Response): Promise<void> {
  response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
}
