// Node's `fetch` ignores HTTPS_PROXY, HTTP_PROXY and NO_PROXY by default.

const LOOPBACK = /^(localhost\.?|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

const variable = (name: string) => process.env[name.toLowerCase()] || process.env[name] || "";

/** Sends every `fetch` through the proxy, if one is set. Only then is undici loaded. */
export async function useProxy(): Promise<void> {
  const [httpProxy, httpsProxy] = [proxyUrl("HTTP_PROXY"), proxyUrl("HTTPS_PROXY")];
  if (!httpProxy && !httpsProxy) return;
  const { Agent, EnvHttpProxyAgent, setGlobalDispatcher } = await import("undici");
  const direct = new Agent();
  const proxied = new EnvHttpProxyAgent({
    httpProxy,
    httpsProxy,
    noProxy: variable("NO_PROXY"),
    proxyTunnel: false, // Many proxies allow a tunnel only to port 443.
  });
  setGlobalDispatcher(
    proxied.compose((dispatch) => (request, handler) => {
      const isLocal = LOOPBACK.test(new URL(request.origin ?? "").hostname);
      return isLocal ? direct.dispatch(request, handler) : dispatch(request, handler);
    }),
  );
}

function proxyUrl(name: string): string {
  const value = variable(name).trim();
  const url = !value || value.includes("://") ? value : `http://${value}`;
  if (url && !URL.canParse(url)) throw new Error(`${name} is not a URL.`);
  return url;
}
