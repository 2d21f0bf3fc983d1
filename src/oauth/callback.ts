// The loopback address that the browser comes back to (RFC 8252).

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { CliError, causeOf, systemCodeOf } from "../util/errors.ts";
import { seconds } from "../util/text.ts";

const PATH = "/callback";
const HEADERS = { "Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store" };

export async function listenForCallback(port = 0) {
  const state = randomBytes(32).toString("base64url");
  let deliver: (parameters: URLSearchParams) => void = () => {};
  const delivered = new Promise<URLSearchParams>((resolve) => {
    deliver = resolve;
  });
  const server = createServer(({ url = "" }, response) => {
    const parameters = new URLSearchParams(
      url.startsWith(`${PATH}?`) ? url.slice(PATH.length) : "",
    );
    // Any web page can send a request here, so one without our state must not end the wait.
    if (parameters.get("state") !== state) {
      response
        .writeHead(400, HEADERS)
        .end("This is not the sign-in that the terminal waits for.\n");
      return;
    }
    response.once("close", () => deliver(parameters));
    response
      .writeHead(200, HEADERS)
      .end("You can close this tab. The terminal shows the result.\n");
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    const cause = systemCodeOf(error) === "EADDRINUSE" ? "it is in use" : causeOf(error);
    throw new CliError("login-failed", `The browser cannot come back to port ${port}: ${cause}.`, {
      hint: "Choose another with --port.",
    });
  });

  return {
    state,
    redirectUri: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`,

    /** The query that the browser brings back. */
    async wait(signal: AbortSignal, timeoutMs: number): Promise<URLSearchParams> {
      signal.throwIfAborted();
      let timer: NodeJS.Timeout | undefined;
      const givenUp = new Promise<never>((_, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason), { once: true });
        const message = `The sign-in was not finished within ${seconds(timeoutMs)}.`;
        const hint = "Run the login command again. --timeout allows more time.";
        timer = setTimeout(reject, timeoutMs, new CliError("login-timeout", message, { hint }));
      });
      return Promise.race([delivered, givenUp]).finally(() => clearTimeout(timer));
    },

    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}
