import type {
  CallToolResult,
  Client,
  ElicitResult,
  RequestOptions,
  Tool,
  Transport,
} from "@modelcontextprotocol/client";
import type { Fields } from "../util/json.ts";
import { NAME, VERSION } from "../util/self.ts";
import { type Era, MODERN_REVISION } from "./era.ts";

export { type Era, MODERN_REVISION };
export const IDENTITY = { name: NAME, version: VERSION };

/** The longest delay that a timer accepts. It turns off the SDKs' 60 s timeout in favour of the probe's. */
export const UNTIMED = { timeout: 2 ** 31 - 1 };

/** Answers a server's question: the params of an `elicitation/create` request. */
export type QuestionHandler = (question: Fields) => Promise<ElicitResult>;

const ANSWERS_FORMS = { elicitation: { form: {} } };

/** What both SDKs' clients can do. */
export type ProbeClient = Pick<
  Client,
  | "listTools"
  | "callTool"
  | "readResource"
  | "getPrompt"
  | "getServerCapabilities"
  | "getServerVersion"
  | "getInstructions"
> & {
  /** The result as it was sent, where the SDK's own methods would refuse a faulty one. */
  fetchList(method: string, params?: Fields): Promise<Fields>;
  /** Gives the result even if it does not match the tool's output schema. */
  callUnchecked(tool: Tool, args: Fields, options: RequestOptions): Promise<CallToolResult>;
};

export async function connect(
  era: Era,
  transport: Transport,
  onQuestion?: QuestionHandler,
): Promise<ProbeClient> {
  return (era === "legacy" ? connectLegacy : connectModern)(transport, onQuestion);
}

async function connectLegacy(
  transport: Transport,
  onQuestion?: QuestionHandler,
): Promise<ProbeClient> {
  const { AjvJsonSchemaValidator, Client, ElicitRequestSchema, ResultSchema } = await import(
    "./legacy-sdk.ts"
  );
  // Created on first use: a validator is slow to build, and most probes need none.
  let validator: InstanceType<typeof AjvJsonSchemaValidator> | undefined;
  const client = new Client(IDENTITY, {
    capabilities: onQuestion && ANSWERS_FORMS,
    jsonSchemaValidator: {
      getValidator(schema) {
        validator ??= new AjvJsonSchemaValidator();
        return validator.getValidator(schema);
      },
    },
  });
  if (onQuestion) client.setRequestHandler(ElicitRequestSchema, ({ params }) => onQuestion(params));
  // The two SDKs declare the same messages twice, in types that differ only in detail.
  await client.connect(transport as never, UNTIMED);
  return Object.assign(client, {
    fetchList: (method: string, params?: Fields) =>
      client.request({ method, params }, ResultSchema, UNTIMED),
    callUnchecked: ({ name }: Tool, args: Fields, options: RequestOptions) =>
      client.callTool({ name, arguments: args }, undefined, options),
  }) as unknown as ProbeClient;
}

async function connectModern(
  transport: Transport,
  onQuestion?: QuestionHandler,
): Promise<ProbeClient> {
  const { Client } = await import("./modern-sdk.ts");
  const client = new Client(IDENTITY, {
    capabilities: onQuestion && ANSWERS_FORMS,
    versionNegotiation: { mode: { pin: MODERN_REVISION } },
  });
  if (onQuestion)
    client.setRequestHandler("elicitation/create", ({ params }) => onQuestion(params));
  await client.connect(transport, UNTIMED);
  const validate = (value: unknown) => ({ value });
  const anything = { "~standard": { version: 1, vendor: NAME, validate } } as const;
  return Object.assign(client, {
    fetchList: (method: string, params?: Fields) =>
      client.request({ method, params }, anything, UNTIMED) as Promise<Fields>,
    // The definition says which arguments are to be repeated as headers.
    callUnchecked: (
      { outputSchema, ...toolDefinition }: Tool,
      args: Fields,
      options: RequestOptions,
    ) =>
      client.callTool(
        { name: toolDefinition.name, arguments: args },
        { ...options, toolDefinition },
      ),
  });
}

export type {
  CallToolResult,
  ContentBlock,
  ElicitResult,
  GetPromptResult,
  Progress,
  ReadResourceResult,
  RequestOptions,
  Tool,
} from "@modelcontextprotocol/client";
