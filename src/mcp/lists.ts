import type { Tool } from "@modelcontextprotocol/client";
import { type Fields, isFields } from "../util/json.ts";
import type { ProbeClient } from "./connect.ts";
import { LimitExceeded, MAX_PAGES } from "./limits.ts";

const METHOD_NOT_FOUND = -32601;

const LISTS = {
  tools: { capability: "tools", method: "tools/list" },
  resources: { capability: "resources", method: "resources/list" },
  resourceTemplates: { capability: "resources", method: "resources/templates/list" },
  prompts: { capability: "prompts", method: "prompts/list" },
} as const;
type ListName = keyof typeof LISTS;
export type ListClient = Pick<ProbeClient, "getServerCapabilities" | "fetchList">;

/** The server answered a request for a list with an error. */
export class ListRefused extends Error {
  readonly code: number;

  constructor(message: string, code: number) {
    super(message);
    this.code = code;
  }
}

/** A whole list as the server sent it, so any field of an item may be missing or malformed. */
export async function listAll(client: ListClient, name: ListName): Promise<Fields[]> {
  const { capability, method } = LISTS[name];
  if (!client.getServerCapabilities()?.[capability]) return [];
  try {
    const pages = await allPages(method, (params) => client.fetchList(method, params));
    return pages.flatMap(({ [name]: items }) => {
      if (Array.isArray(items) && items.every(isFields)) return items;
      throw new Error(`its result for ${method} has no list of objects under "${name}"`);
    });
  } catch (error) {
    // Many servers have resources but no templates, or the reverse.
    if (name !== "tools" && error instanceof ListRefused && error.code === METHOD_NOT_FOUND)
      return [];
    throw error;
  }
}

export async function listEverything(client: ListClient): Promise<Record<ListName, Fields[]>> {
  const [tools, resources, resourceTemplates, prompts] = await Promise.all([
    listAll(client, "tools"),
    listAll(client, "resources"),
    listAll(client, "resourceTemplates"),
    listAll(client, "prompts"),
  ]);
  return { tools, resources, resourceTemplates, prompts };
}

/** The tools, checked as a client's SDK checks them. */
export async function listAllTools(client: ProbeClient): Promise<Tool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const pages = await allPages("tools/list", (params) => client.listTools(params));
  return pages.flatMap(({ tools }) => tools);
}

function markRefusal(error: Error & { code?: unknown }): never {
  const { code, message } = error;
  // JSON-RPC's own codes are negative, unlike an HTTP status.
  throw typeof code === "number" && code < 0 ? new ListRefused(message, code) : error;
}

async function allPages<Page extends { nextCursor?: unknown }>(
  method: string,
  fetchPage: (params?: { cursor: string }) => Promise<Page>,
): Promise<Page[]> {
  const pages = [await fetchPage().catch(markRefusal)];
  for (;;) {
    const cursor = pages.at(-1)?.nextCursor;
    if (typeof cursor !== "string" || !cursor) return pages;
    if (pages.length >= MAX_PAGES) {
      throw new LimitExceeded(`its ${method} has not ended after ${MAX_PAGES} pages`);
    }
    pages.push(await fetchPage({ cursor }));
  }
}
