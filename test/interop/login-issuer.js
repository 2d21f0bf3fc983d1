// oidc-provider on loopback. It prints its address, and then a line for each token event.
// Arguments: the folder in which it is installed, and the port of a preregistered client's callback.

import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { setTimeout as delay } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const [folder, callbackPort] = process.argv.slice(2);
const main = createRequire(`${folder}/`).resolve("oidc-provider");
const { default: Provider } = await import(pathToFileURL(main));

const server = createServer();
await once(server.listen(0, "127.0.0.1"), "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

const provider = new Provider(issuer, {
  jwks: { keys: [{ ...privateKey.export({ format: "jwk" }), kid: "one", alg: "RS256" }] },
  cookies: { keys: ["made-up"] },
  scopes: ["openid", "offline_access", "mcp:use"],
  clients: [
    {
      client_id: "my-app",
      client_secret: "hunter2-of-my-app",
      redirect_uris: [`http://127.0.0.1:${callbackPort}/callback`],
      grant_types: ["authorization_code", "refresh_token"],
    },
  ],
  // A refresh token works once, and a second use revokes the whole grant.
  rotateRefreshToken: true,
  features: {
    devInteractions: { enabled: true },
    registration: { enabled: true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      useGrantedResource: () => true,
      getResourceServerInfo: (_, audience) => ({
        scope: "mcp:use",
        audience,
        accessTokenFormat: "jwt",
      }),
    },
  },
});
// Slow enough for runs that start together to overlap.
provider.use(async ({ path }, next) => {
  await next();
  if (path === "/token") await delay(500);
});
provider.on("grant.success", ({ oidc }) => console.log(`granted ${oidc.params.grant_type}`));
server.on("request", provider.callback());
console.log(`issuer ${issuer}`);
