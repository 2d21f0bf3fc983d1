import { type Project, sourcePath } from "../languages/language.ts";
import type { Setting } from "./settings.ts";

/** All are plain text in the settings module. The HTTP code checks them when it starts. */
export const HTTP_SETTINGS: Setting[] = [
  {
    name: "HOST",
    description: "HTTP: the address to listen on. Beyond loopback, it needs authorization.",
    default: "127.0.0.1",
  },
  { name: "PORT", description: "HTTP: the port. 0 takes any free one.", default: "3000" },
  {
    name: "MCP_ALLOWED_HOSTS",
    description: "HTTP: the names, besides localhost, that Host and Origin may have, with commas.",
  },
  {
    name: "MCP_AUTH_TOKEN",
    description: "HTTP: the bearer token that every client must send. Set this or MCP_OAUTH_*.",
    secret: true,
    optional: true,
  },
  {
    name: "MCP_OAUTH_ISSUER",
    description: "OAuth: the authorization server, exactly as in its tokens' iss claim.",
  },
  {
    name: "MCP_OAUTH_JWKS_URL",
    description: "OAuth: its public keys, which its metadata gives as jwks_uri.",
  },
  {
    name: "MCP_OAUTH_RESOURCE",
    description: "OAuth: this server's URL as clients know it, such as https://mcp.example.com/mcp",
  },
  {
    name: "MCP_OAUTH_AUDIENCE",
    description: "OAuth: the aud claim that a token must have, if that is not MCP_OAUTH_RESOURCE.",
  },
  { name: "MCP_OAUTH_SCOPES", description: "OAuth: the scopes that a token must have." },
  {
    name: "MCP_ALLOW_UNAUTHENTICATED",
    description: "HTTP: true serves loopback with no token or OAuth. Never use it behind a proxy.",
  },
];

export function hasHttp(project: Project): boolean {
  const { launcher, main } = project.language.http;
  return [launcher, sourcePath(project, main)].every((path) => project.draft.read(path));
}
