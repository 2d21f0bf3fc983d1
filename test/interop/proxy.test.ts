import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { bearer, NO_ENV_FILE, serve, startIssuer, statusOf } from "../support/http.ts";
import { HOST, startProxiedSite } from "../support/proxy.ts";
import { sandbox, succeeds } from "../support/sandbox.ts";
import { npmTool, uv, withPath } from "./support.ts";

const DOCUMENT = {
  openapi: "3.0.0",
  info: { title: "Shop", version: "1" },
  servers: [{ url: `https://${HOST}` }],
  paths: { "/stock": { get: { operationId: "stock", responses: { 200: { description: "ok" } } } } },
};
const REPOSITORY = {
  ...{ full_name: "a/b", description: null, language: null, html_url: "here" },
  ...{ stargazers_count: 7, forks_count: 0, open_issues_count: 0 },
};
const CHECKS = {
  typescript: ["npm run typecheck", "npx biome check ."],
  python: [".venv/bin/ruff check", ".venv/bin/ruff format --check", ".venv/bin/mypy"],
};
/** Without the proxy that the machine itself may be behind. */
const DIRECT = Object.fromEntries(
  ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"]
    .flatMap((name) => [name, name.toLowerCase()])
    .map((name) => [name, undefined]),
);

let box: ReturnType<typeof sandbox>;
let issuerKeys = "";
let site: Awaited<ReturnType<typeof startProxiedSite>>;

beforeAll(async () => {
  box = sandbox(withPath(await uv()));
  site = await startProxiedSite(box, ({ url }, response) => {
    response.setHeader("content-type", "application/json");
    if (url === "/keys") return response.end(issuerKeys);
    response.end(JSON.stringify(url === "/openapi.json" ? DOCUMENT : REPOSITORY));
  });
  box.write("openapi.json", JSON.stringify(DOCUMENT));
});
beforeEach(() => {
  site.seen.length = 0;
});
afterAll(() => site.close());

describe("the CLI", () => {
  const read = (url, env) =>
    box.cli(["create", "new", "--yes", "--dry-run", "--from-openapi", `${url}/openapi.json`], {
      env: { ...DIRECT, ...env },
    });

  test("goes through the proxy, in either letter case and with no scheme", async () => {
    const trusted = { NODE_EXTRA_CA_CERTS: site.certificate };
    await succeeds(read(`https://${HOST}`, { ...trusted, HTTPS_PROXY: site.proxy }));
    await succeeds(read(`http://${HOST}`, { http_proxy: new URL(site.proxy).host }));
    expect(site.seen).toEqual([`${HOST}:443`, `http://${HOST}/openapi.json`]);
  });

  test("reaches loopback and what NO_PROXY lists directly", async () => {
    await succeeds(read(site.loopback, { HTTP_PROXY: site.proxy }));
    // The name has an empty label, so it fails without a look-up.
    const listed = await read(`http://a..${HOST}`, { HTTP_PROXY: site.proxy, no_proxy: HOST });
    expect([listed.exitCode, site.seen]).toEqual([1, []]);
  });

  test("names the variable for a certificate that it does not trust", async () => {
    const env = { ...DIRECT, HTTPS_PROXY: site.proxy };
    expect((await read(`https://${HOST}`, env)).all).toMatch(/self-signed.*NODE_EXTRA_CA_CERTS/s);
    const inspected = await box.cli(["inspect", `https://${HOST}/mcp`], { env });
    expect(inspected.all).toMatch(/SELF_SIGNED_CERT.*NODE_EXTRA_CA_CERTS/s);
  });
});

describe.each([
  ["typescript", "NODE_EXTRA_CA_CERTS", ["node", "typescript/launch-http.js"]],
  ["python", "SSL_CERT_FILE", ["python/.venv/bin/python", "python/src/launch_http.py"]],
])("a %s server", (language, trust, http) => {
  const GITHUB = ["get_github_repo_info", "owner=a", "repo=b"];

  beforeAll(async () => {
    const features = ["--tools", "get_github_repo_info", "--from-openapi", "openapi.json"];
    await succeeds(
      box.cli(["create", language, "--yes", "-l", language, "--with", "http", ...features]),
    );
  });

  /** The proxy is only in .env, as for a desktop client. */
  function call(words, github, env = {}) {
    const lines = [`HTTPS_PROXY=${site.proxy}`, `http_proxy=${site.proxy}`];
    box.write(`${language}/.env`, [...lines, `GITHUB_API_URL=${github}`].join("\n"));
    return box.cli(["call", ...words], { cwd: language, env: { ...DIRECT, ...env } });
  }

  test("goes through the proxy in .env, except to loopback", async () => {
    const trusted = { [trust]: site.certificate };
    expect((await succeeds(call(["stock"], site.loopback, trusted))).stdout).toContain("a/b");
    await succeeds(call(GITHUB, `http://${HOST}`));
    await succeeds(call(GITHUB, site.loopback));
    expect(site.seen).toEqual([`${HOST}:443`, `http://${HOST}/repos/a/b`]);
  });

  test("names the variable for a certificate that it does not trust", async () => {
    for (const words of [["stock"], GITHUB]) {
      const { all } = await call(words, site.secureLoopback);
      expect(all).toMatch(new RegExp(`self.signed certificate.*${trust}`, "s"));
    }
  });

  test("gets an issuer's keys through the proxy", async () => {
    const { keys, settings, sign } = await startIssuer();
    issuerKeys = keys;
    const oauth = { ...NO_ENV_FILE, ...settings, MCP_OAUTH_JWKS_URL: `https://${HOST}/keys` };
    const env = { ...DIRECT, ...oauth, HTTPS_PROXY: site.proxy };
    const headers = bearer(await sign());
    const trusting = await serve({ box, http }, { ...env, [trust]: site.certificate });
    expect(await statusOf(trusting.url, headers)).toBe(200);
    const wary = await serve({ box, http }, env);
    expect(await statusOf(wary.url, headers)).toBe(500);
    await wary.logged(trust);
  });

  test("passes its own checks", async () => {
    const checks = CHECKS[language].map((line) => line.split(" "));
    for (const [command, ...args] of checks)
      await succeeds(box.exec(command, args, { cwd: language }));
  });

  if (language !== "typescript") return;

  test("still bundles the SDK, and leaves undici out", () => {
    const bundle = box.read("typescript/dist/stdio.js");
    expect(bundle).toContain('await import("undici")');
    expect(bundle).not.toMatch(/^import .* from "(zod|undici|@modelcontextprotocol)/m);
  });

  test("uses the proxy on the newest Node too", async () => {
    const env = { ...withPath(await npmTool("node@26.15.1")), [trust]: site.certificate };
    await succeeds(call(["stock", "--", "node", "launch.js"], site.loopback, env));
    expect(site.seen).toEqual([`${HOST}:443`]);
  });
});
