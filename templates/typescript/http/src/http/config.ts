// The HTTP settings are checked here and not in settings.ts, so that they cannot stop a stdio start.
import * as z from "zod";

const LOOPBACK = /^(localhost|127(\.\d+){3}|::1|\[::1\])$/;

const text = z.string().trim();
const list = text.transform((value) => value.split(/[\s,]+/).filter(Boolean));
const withoutBrackets = (address: string) => address.replace(/^\[(.+)\]$/, "$1");

/** From a name, an address or a whole URL. */
const hostname = z
  .string()
  .transform((value) => URL.parse(value.includes("://") ? value : `http://${value}`)?.hostname)
  .pipe(z.string("Not a host name").regex(/^[^*]+$/, "Name each host: there are no wildcards"));

const secureUrl = text.refine((value) => {
  const url = URL.parse(value);
  return url?.protocol === "https:" || (url?.protocol === "http:" && LOOPBACK.test(url.hostname));
}, "Must be an https URL, or an http one on loopback");

const HttpSettings = z.object({
  HOST: text.min(1).toLowerCase().transform(withoutBrackets).default("127.0.0.1"),
  PORT: z.coerce.number().int().min(0).max(65535).default(3000),
  MCP_ALLOWED_HOSTS: list.pipe(z.array(hostname)).default([]),
  MCP_AUTH_TOKEN: text.regex(/^[!-~]+$/, "Must be ASCII, without spaces").optional(),
  MCP_OAUTH_ISSUER: secureUrl.optional(),
  MCP_OAUTH_JWKS_URL: secureUrl.optional(),
  MCP_OAUTH_RESOURCE: secureUrl.transform((url) => url.replace(/\/$/, "")).optional(),
  MCP_OAUTH_AUDIENCE: text.optional(),
  MCP_OAUTH_SCOPES: list.default([]),
  MCP_ALLOW_UNAUTHENTICATED: z.stringbool("Must be true or false").default(false),
});
type HttpSettings = z.infer<typeof HttpSettings>;

export interface OAuth {
  issuer: string;
  jwksUrl: string;
  /** The URL at which clients reach this server. */
  resource: string;
  audience: string;
  scopes: string[];
}

export interface Config {
  host: string;
  port: number;
  /** The names that a request's Host and Origin may have. */
  hostnames: string[];
  token: string | undefined;
  oauth: OAuth | undefined;
}

export class ConfigError extends Error {}

export function readConfig(settings: object): Config {
  const parsed = HttpSettings.safeParse(settings);
  if (!parsed.success) throw new ConfigError(z.prettifyError(parsed.error));
  const { HOST: host, PORT: port, MCP_AUTH_TOKEN: token, MCP_ALLOWED_HOSTS } = parsed.data;
  const oauth = readOAuth(parsed.data);
  checkAuthorization(parsed.data, oauth);

  const hostnames = ["localhost", "127.0.0.1", "[::1]", ...MCP_ALLOWED_HOSTS];
  if (host !== "0.0.0.0" && host !== "::") hostnames.push(host.includes(":") ? `[${host}]` : host);
  if (oauth) hostnames.push(new URL(oauth.resource).hostname);
  return { host, port, hostnames, token, oauth };
}

function checkAuthorization(given: HttpSettings, oauth: OAuth | undefined): void {
  const kinds = [
    given.MCP_AUTH_TOKEN && "MCP_AUTH_TOKEN",
    oauth && "MCP_OAUTH_*",
    given.MCP_ALLOW_UNAUTHENTICATED && "MCP_ALLOW_UNAUTHENTICATED",
  ].filter(Boolean);
  if (kinds.length > 1) {
    throw new ConfigError(`Set only one of ${kinds.join(" and ")}, in .env and the environment.`);
  }
  if (given.MCP_AUTH_TOKEN || oauth) return;

  // A public name means a proxy or a tunnel, which reaches as far as a public address does.
  const exposed = [given.HOST, ...given.MCP_ALLOWED_HOSTS].find((name) => !LOOPBACK.test(name));
  if (exposed) {
    throw new ConfigError(
      `Refusing to serve ${exposed}, which is beyond loopback, without authorization. ` +
        "Set MCP_AUTH_TOKEN or MCP_OAUTH_ISSUER, or unset HOST and MCP_ALLOWED_HOSTS.",
    );
  }
  if (!given.MCP_ALLOW_UNAUTHENTICATED) {
    throw new ConfigError(
      "Refusing to serve without authorization. Set MCP_AUTH_TOKEN to a long random value, " +
        "in .env or the environment: `create-mcp-server add http` puts one in .env.\n" +
        "To let every program on this machine in, set MCP_ALLOW_UNAUTHENTICATED=true instead.",
    );
  }
}

function readOAuth({
  MCP_OAUTH_ISSUER: issuer,
  MCP_OAUTH_JWKS_URL: jwksUrl,
  MCP_OAUTH_RESOURCE: resource,
  MCP_OAUTH_AUDIENCE: audience,
  MCP_OAUTH_SCOPES: scopes,
}: HttpSettings): OAuth | undefined {
  if (issuer && jwksUrl && resource) {
    return { issuer, jwksUrl, resource, audience: audience || resource, scopes };
  }
  if (issuer || jwksUrl || resource || audience || scopes.length > 0) {
    throw new ConfigError(
      "OAuth needs all of MCP_OAUTH_ISSUER, MCP_OAUTH_JWKS_URL and MCP_OAUTH_RESOURCE.",
    );
  }
  return undefined;
}
