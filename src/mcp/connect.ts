import type { CallToolResult, Client, Tool, Transport } from "@modelcontextprotocol/client";
import type { Fields } from "../util/json.ts";
import { NAME, VERSION } from "../util/self.ts";

/** `legacy` opens with `initialize`; `modern` is revision 2026-07-28. */
export type Era = "legacy" | "modern";

export const MODERN_REVISION = "2026-07-28";
export const IDENTITY = { name: NAME, version: VERSION };

/** The longest delay that a timer accepts. It turns off the SDKs' 60 s timeout in favour of the probe's. */
const UNTIMED = { timeout: 2 ** 31 - 1 };

/** What both SDKs' clients can do. */
export type ProbeClient = Pick<
  Client,
  "listTools" | "callTool" | "getServerCapabilities" | "getServerVersion" | "getInstructions"
> & {
  /** The result as it was sent, where the SDK's own methods would refuse a faulty one. */
  fetchList(method: string, params?: Fields): Promise<Fields>;
  /** Gives the result even if it does not match the tool's output schema. */
  callUnchecked(tool: Tool, args: Fields): Promise<CallToolResult>;
};

export async function connect(era: Era, transport: Transport): Promise<ProbeClient> {
  return era === "legacy" ? connectLegacy(transport) : connectModern(transport);
}

async function connectLegacy(transport: Transport): Promise<ProbeClient> {
  const { AjvJsonSchemaValidator, Client, ResultSchema } = await import("./legacy-sdk.ts");
  // Created on first use: a validator is slow to build, and most probes need none.
  let validator: InstanceType<typeof AjvJsonSchemaValidator> | undefined;
  const client = new Client(IDENTITY, {
    jsonSchemaValidator: {
      getValidator(schema) {
        validator ??= new AjvJsonSchemaValidator();
        return validator.getValidator(schema);
      },
    },
  });
  // The two SDKs declare the same messages twice, in types that differ only in detail.
  await client.connect(transport as never, UNTIMED);
  return Object.assign(client, {
    fetchList: (method: string, params?: Fields) =>
      client.request({ method, params }, ResultSchema, UNTIMED),
    callUnchecked: ({ name }: Tool, args: Fields) =>
      client.callTool({ name, arguments: args }, undefined, UNTIMED),
  }) as unknown as ProbeClient;
}

async function connectModern(transport: Transport): Promise<ProbeClient> {
  const { Client } = await import("./modern-sdk.ts");
  const client = new Client(IDENTITY, { versionNegotiation: { mode: { pin: MODERN_REVISION } } });
  await client.connect(transport, UNTIMED);
  const validate = (value: unknown) => ({ value });
  const anything = { "~standard": { version: 1, vendor: NAME, validate } } as const;
  return Object.assign(client, {
    fetchList: (method: string, params?: Fields) =>
      client.request({ method, params }, anything, UNTIMED) as Promise<Fields>,
    // The definition says which arguments are to be repeated as headers.
    callUnchecked: ({ outputSchema, ...toolDefinition }: Tool, args: Fields) =>
      client.callTool(
        { name: toolDefinition.name, arguments: args },
        { ...UNTIMED, toolDefinition },
      ),
  });
}

export type { CallToolResult, Tool } from "@modelcontextprotocol/client";
