// The three things that `call` can ask of a server.

import type { ProbeClient, RequestOptions, Tool } from "../../../mcp/connect.ts";
import { listAll } from "../../../mcp/lists.ts";
import type { Session } from "../../../mcp/probe.ts";
import { promptSchema } from "../../../schema/parameters.ts";
import { CliError } from "../../../util/errors.ts";
import type { Fields } from "../../../util/json.ts";
import type { Pair } from "../../../util/options.ts";
import { printable } from "../../../util/text.ts";
import type { Ui } from "../../../util/ui.ts";
import { closest, typedArguments } from "./arguments.ts";
import { gistOf, withMissing } from "./ask.ts";
import type { Result } from "./result.ts";

const MOST_NAMED = 40;

export interface Request {
  name: string;
  /** The subject of a sentence about its failure. */
  action: string;
  outputSchema?: Tool["outputSchema"];
  send(options: RequestOptions): Promise<Result>;
}

/** Only reads, so it may be run again in another era. */
export type Prepare = (client: ProbeClient, untimed: Session["untimed"]) => Promise<Request>;

interface Given {
  json: Fields | undefined;
  pairs: Pair[];
}

export function toolRequest(ui: Ui, typed: string | undefined, given: Given): Prepare {
  return async (client, untimed) => {
    const tools = await listAll(client, "tools");
    const tool = (await untimed(() => choose(ui, "tool", tools, typed))) as Tool;
    const args = await untimed(() => argumentsFor(ui, "tool", tool.inputSchema, given));
    return {
      name: tool.name,
      action: `The call of ${tool.name}`,
      outputSchema: tool.outputSchema,
      send: async (options) => ({
        kind: "tool",
        data: await client.callUnchecked(tool, args, options),
      }),
    };
  };
}

export function promptRequest(ui: Ui, typed: string, given: Given): Prepare {
  return async (client, untimed) => {
    const prompt = await choose(ui, "prompt", await listAll(client, "prompts"), typed);
    const args = await untimed(() => argumentsFor(ui, "prompt", promptSchema(prompt), given));
    const params = { name: String(prompt.name), arguments: args as Record<string, string> };
    return {
      name: params.name,
      action: `Getting the prompt ${params.name}`,
      send: async (options) => ({ kind: "prompt", data: await client.getPrompt(params, options) }),
    };
  };
}

/** A server need not list a resource that it can read, so the URI is sent as it is. */
export function resourceRequest(uri: string): Prepare {
  return async (client) => {
    if (!client.getServerCapabilities()?.resources)
      throw new CliError("no-resources", "The server has no resources.");
    return {
      name: uri,
      action: `Reading ${uri}`,
      send: async (options) => ({
        kind: "resource",
        data: await client.readResource({ uri }, options),
      }),
    };
  };
}

async function argumentsFor(ui: Ui, kind: string, schema: unknown, { json, pairs }: Given) {
  const given = { ...json, ...typedArguments(pairs, schema, kind) };
  return json ? given : withMissing(ui, schema, given);
}

async function choose(
  { ask }: Ui,
  kind: "tool" | "prompt",
  items: Fields[],
  typed: string | undefined,
): Promise<Fields> {
  if (items.length === 0) throw new CliError(`no-${kind}s`, `The server lists no ${kind}s.`);
  const nameOf = ({ name }: Fields) => printable(String(name));
  if (typed === undefined) {
    const choices = items.map((item, index) => ({
      value: String(index),
      label: nameOf(item),
      hint: gistOf(item.description),
    }));
    return items[Number(await ask?.one(`Which ${kind}?`, choices))] as Fields;
  }
  const item = closest(items, typed, ({ name }) => String(name));
  if (item) return item;
  const names = items.slice(0, MOST_NAMED).map(nameOf).join(", ");
  throw new CliError(`${kind}-unknown`, `The server has no ${kind} "${typed}".`, {
    hint: `It has ${names}${items.length > MOST_NAMED ? " and more, which inspect shows" : ""}.`,
  });
}
