import { fieldsOf, itemsOf, type OpenapiDocument, textOf } from "../read/document.ts";
import type { Operation } from "../read/operations.ts";
import { swaggerServers } from "./swagger.ts";

export interface BaseAddress {
  /** Absent where the document gives no whole one. */
  url?: string;
  /** The server as the document has it, to show beside the setting. */
  stated: string;
}

export const originOf = ({ url }: BaseAddress) => url && new URL(url).origin;

/** The origins of those that are whole URLs, each once. */
export function originsOf(urls: (string | undefined)[]): string[] {
  return [...new Set(urls.flatMap((url) => (url && URL.canParse(url) ? new URL(url).origin : [])))];
}

/** Where an operation is served, if it says so itself. */
export function ownAddress(document: OpenapiDocument, { fields, pathItem }: Operation) {
  return addressOf(
    document,
    itemsOf(fields.servers).length > 0 ? fields.servers : pathItem.servers,
  );
}

export function baseAddress(document: OpenapiDocument): BaseAddress {
  const servers = document.isSwagger ? swaggerServers(document) : document.root.servers;
  return addressOf(document, servers) ?? { url: absolute(document, "/"), stated: "" };
}

/** The first server that has a whole address, with the defaults of its variables. */
function addressOf(document: OpenapiDocument, servers: unknown): BaseAddress | undefined {
  const addresses = itemsOf(servers).map((server) => {
    const { url, variables } = fieldsOf(server);
    const stated = textOf(url)
      .trim()
      .replace(/\{([^{}]+)\}/g, (whole, name) => {
        const variable = fieldsOf(fieldsOf(variables)[name]);
        const value = variable.default ?? itemsOf(variable.enum)[0];
        return value === undefined ? whole : textOf(value);
      });
    return { url: absolute(document, stated), stated };
  });
  const first = addresses.find(({ url }) => url) ?? addresses[0];
  // Credentials should not travel in the clear where the API offers better.
  return (
    addresses.find(({ url }) => url && url === first?.url?.replace(/^http:/, "https:")) ?? first
  );
}

function absolute({ url }: OpenapiDocument, address: string): string | undefined {
  const base = url.protocol === "file:" ? undefined : url.href;
  const whole = base ? address : address.replace(/^\/\//, "https://");
  if (/[{}]/.test(whole) || !URL.canParse(whole, base)) return undefined;
  const { protocol, origin, pathname } = new URL(whole, base);
  return /^https?:$/.test(protocol) ? origin + pathname.replace(/\/+$/, "") : undefined;
}
