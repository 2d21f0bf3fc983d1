import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter } from "node:path";
import { vi } from "vitest";
import { killAtEnd } from "../support/http.ts";

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const DOCUMENTED = readFileSync(new URL("../../docs/http.md", import.meta.url), "utf8").match(
  /```nginx\n(.*?)```/s,
)[1];

export const BARE_PROXY =
  "server { listen 127.0.0.1:8080; location / { proxy_pass http://127.0.0.1:3001; } }";

/** Runs a configuration, by default that of docs/http.md, on loopback in front of these servers. */
export async function startNginx(box, urls, text = DOCUMENTED) {
  const port = await freePort();
  const ports = urls.map((url) => new URL(url).port);
  const servers = text.replace(/:(300\d|8080)\b/g, (_, shown) =>
    shown === "8080" ? `:${port}` : `:${ports.shift()}`,
  );
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const config = box.write(
    `nginx-${port}/nginx.conf`,
    `daemon off; master_process off; pid nginx.pid; events {}
     http { access_log off; ${folders.map((kind) => `${kind}_temp_path ${kind};`).join(" ")} ${servers} }`,
  );
  const args = ["-p", box.path(`nginx-${port}`), "-e", "error.log", "-c", config];
  const nginx = box.exec("nginx", args, { env: { PATH: `${box.env.PATH}${delimiter}/usr/sbin` } });
  killAtEnd(nginx);
  const url = `http://127.0.0.1:${port}/mcp`;
  await Promise.race([
    vi.waitFor(() => fetch(new URL("/health", url)), { timeout: 30_000 }),
    nginx.then(({ message, all }) => Promise.reject(new Error(message ?? all))),
  ]);
  return url;
}
