// What a client has set up with its server, and so what each new server has to be told.

import type { Fields } from "../util/json.ts";
import { fieldsOf, type Id, type Message, type Request } from "./messages.ts";

export const LISTEN = "subscriptions/listen";
export const SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId";
export const HANDSHAKES = ["initialize", "server/discover"];

const LISTS = ["tools", "prompts", "resources"];
const ENVELOPE_KEY = /^io\.modelcontextprotocol\/(protocolVersion|clientInfo|clientCapabilities)$/;

export class Session {
  #initialize?: Message;
  #discover?: Message;
  /** The legacy era's log level and resource subscriptions. */
  readonly #settings = new Map<string, Message>();
  readonly listens = new Map<Id, { request: Request; isAcknowledged: boolean }>();

  /** Only what has succeeded counts, since a client may try both eras on one process. */
  noteSuccess({ method, params }: Request): void {
    if (method === "initialize") this.#initialize = { method, params };
    if (method === "logging/setLevel") this.#settings.set(method, { method, params });
    if (method === "resources/subscribe") this.#settings.set(`${params?.uri}`, { method, params });
    if (method === "resources/unsubscribe") this.#settings.delete(`${params?.uri}`);
    if (this.handshake) return;
    const envelope = Object.entries(fieldsOf(params?._meta)).filter(([key]) =>
      ENVELOPE_KEY.test(key),
    );
    if (envelope.length > 0)
      this.#discover = {
        method: "server/discover",
        params: { _meta: Object.fromEntries(envelope) },
      };
  }

  get handshake(): Message | undefined {
    return this.#initialize ?? this.#discover;
  }

  get isLegacy(): boolean {
    return this.#initialize !== undefined;
  }

  get settings(): Message[] {
    return [...this.#settings.values()];
  }

  /** The first acknowledgement of a listen, with the lists that the relay reports on. */
  acknowledge(message: Message): Message | undefined {
    const listen = this.listens.get(fieldsOf(message.params?._meta)[SUBSCRIPTION_ID] as Id);
    if (!listen || listen.isAcknowledged) return undefined;
    listen.isAcknowledged = true;
    this.noteSuccess(listen.request);
    const lists = listsWantedBy(listen.request).map((list) => [`${list}ListChanged`, true]);
    const granted = fieldsOf(message.params?.notifications);
    const notifications = { ...granted, ...Object.fromEntries(lists) };
    return { ...message, params: { ...message.params, notifications } };
  }

  /** The notifications that make the client read these lists again. */
  listChanges(lists = LISTS): Message[] {
    const changed = (list: string) => `notifications/${list}/list_changed`;
    if (this.isLegacy) return lists.map((list) => ({ method: changed(list) }));
    return [...this.listens.values()]
      .filter(({ isAcknowledged }) => isAcknowledged)
      .flatMap(({ request }) =>
        listsWantedBy(request)
          .filter((list) => lists.includes(list))
          .map((list) => ({
            method: changed(list),
            params: { _meta: { [SUBSCRIPTION_ID]: request.id } },
          })),
      );
  }
}

function listsWantedBy({ params }: Request): string[] {
  return LISTS.filter((list) => fieldsOf(params?.notifications)[`${list}ListChanged`]);
}

/** A save may change any list, or bring a server's first prompt, and a client asks only once. */
export function withChangingLists(handshake: Fields): Fields {
  const capabilities = { ...fieldsOf(handshake.capabilities) };
  for (const list of LISTS)
    capabilities[list] = { ...fieldsOf(capabilities[list]), listChanged: true };
  return { ...handshake, capabilities };
}

const LIST_KEYS = new Map([
  ...LISTS.map((list) => [`${list}/list`, list] as const),
  ["resources/templates/list", "resourceTemplates"],
]);

/** The answer for a list that the relay has promised and the server does not have yet. */
export function emptyList(method: string): Fields | undefined {
  const key = LIST_KEYS.get(method);
  return key ? { [key]: [], resultType: "complete", ttlMs: 0, cacheScope: "private" } : undefined;
}
