import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Config, ConfigError } from "./config.ts";
import { createRoutes } from "./routes.ts";

export interface Listener {
  url: string;
  /** Takes no new connection, and resolves once the running calls are answered. */
  stop(): Promise<void>;
}

export async function listen(config: Config): Promise<Listener> {
  const route = createRoutes(config);
  const running = new Set<Promise<unknown>>();

  // Idle connections outlast a proxy's usual 60 s, so that it never reuses one as we close it.
  const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) => {
    if (!server.listening) response.setHeader("Connection", "close");
    // A subscription never ends, so a stop does not wait for it.
    if (request.headers["mcp-method"] !== "subscriptions/listen") {
      const answered = new Promise((resolve) => response.once("close", resolve));
      running.add(answered);
      void answered.then(() => running.delete(answered));
    }
    void route(request, response);
  });
  await once(server.listen(config.port, config.host), "listening").catch((error) => {
    throw new ConfigError(`${error.message}. Check HOST and PORT.`);
  });

  const { address, family, port } = server.address() as AddressInfo;
  return {
    url: `http://${family === "IPv6" ? `[${address}]` : address}:${port}/mcp`,
    async stop() {
      server.close();
      while (running.size > 0) await Promise.all(running);
      server.closeAllConnections();
    },
  };
}
