import { once } from "node:events";
import { createServer, request } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect } from "node:net";
import { succeeds } from "./sandbox.ts";

/** No name server knows it, so only the proxy can reach it. */
export const HOST = "api.test";

export async function listening(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    for (const socket of sockets) socket.destroy();
    server.close();
  };
  return { port: server.address().port, close };
}

/**
 * Serves `handle` on loopback, with and without TLS, behind a proxy that sends every host there.
 * `seen` lists what the proxy was asked for.
 */
export async function startProxiedSite(box, handle) {
  const subject = ["-subj", `/CN=${HOST}`, "-addext", `subjectAltName=DNS:${HOST},IP:127.0.0.1`];
  const files = ["-keyout", "key.pem", "-out", "cert.pem"];
  await succeeds(box.exec("openssl", ["req", "-x509", "-nodes", ...subject, ...files]));
  const identity = { key: box.read("key.pem"), cert: box.read("cert.pem") };
  const secure = await listening(createTlsServer(identity, handle));
  const plain = await listening(createServer(handle));
  const seen = [];

  const forward = createServer((incoming, outgoing) => {
    seen.push(incoming.url);
    const { method, headers, url } = incoming;
    const options = { host: "127.0.0.1", port: plain.port, path: new URL(url).pathname };
    const onward = request({ ...options, method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward);
  });
  forward.on("connect", ({ url }, socket) => {
    seen.push(url);
    const onward = connect(secure.port, "127.0.0.1").on("error", () => socket.destroy());
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(onward).pipe(socket);
  });
  const proxy = await listening(forward);

  return {
    seen,
    proxy: `http://127.0.0.1:${proxy.port}`,
    loopback: `http://127.0.0.1:${plain.port}`,
    secureLoopback: `https://127.0.0.1:${secure.port}`,
    certificate: box.path("cert.pem"),
    close() {
      for (const server of [secure, plain, proxy]) server.close();
    },
  };
}
