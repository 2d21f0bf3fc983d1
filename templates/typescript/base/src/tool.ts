import {
  type CallToolResult,
  type McpServer,
  ProtocolError,
  type ServerContext,
  type StandardSchemaWithJSON,
  type ToolAnnotations,
} from "@modelcontextprotocol/server";
import type * as z from "zod";
import { normalizeArguments, refusal } from "./arguments.ts";
import { ToolError } from "./errors.ts";
import { createLog, type Log } from "./log.ts";
import { portable } from "./portable.ts";
import { redact } from "./settings.ts";

/** A tool, resource or prompt. It adds itself to a server. */
export type Feature = (server: McpServer) => void;

interface Tool<Input, Output> {
  name: string;
  title?: string;
  description: string;
  inputSchema: StandardSchemaWithJSON<unknown, Input>;
  /** Without one, `run` returns a whole result, which may hold images or several parts. */
  outputSchema?: z.ZodType<Output>;
  annotations?: ToolAnnotations;
  run(input: Input, context: ServerContext & { log: Log }): NoInfer<Output | Promise<Output>>;
  /** The text that goes with the structured output. By default, its JSON. */
  toText?(output: Output): string;
}

/** Gives a tool its logging, its checked output and its error results. */
export function defineTool<Input, Output = CallToolResult>(tool: Tool<Input, Output>): Feature {
  const { name, run, toText = JSON.stringify, ...config } = tool;
  const inputSchema = portable(tool.inputSchema, name);

  async function call(
    sent: unknown,
    context: ServerContext,
    client?: string,
  ): Promise<CallToolResult> {
    const callId = newCallId();
    const log = createLog({ tool: name, callId });
    const started = Date.now();
    try {
      const listed = inputSchema["~standard"].jsonSchema.input({ target: "draft-2020-12" });
      const input = await validated(tool.inputSchema, normalizeArguments(sent, listed));
      const output = await run(input, { ...context, log });
      // Parsing also drops surplus keys, which would make clients reject the result.
      const { data: checked, error: cause } = config.outputSchema?.safeParse(output) ?? {};
      if (cause) throw new Error("What run returned does not fit outputSchema", { cause });
      log.info("call succeeded", { ms: Date.now() - started });
      if (checked === undefined) return output as CallToolResult;
      return { content: [{ type: "text", text: toText(checked) }], structuredContent: checked };
    } catch (error) {
      if (error instanceof ToolError) {
        log.warn("call failed", { ms: Date.now() - started, error: error.message });
        return failure(error.message, client);
      }
      log.error("call crashed", { ms: Date.now() - started, error });
      return failure(internalError(callId), client);
    }
  }

  return (server) =>
    server.registerTool(name, { ...config, inputSchema }, (sent, context) =>
      call(sent, context, server.server.getClientVersion()?.name),
    );
}

/** For a resource's or a prompt's work: logs a crash, and keeps its text from the client. */
export async function guarded<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ProtocolError) throw error;
    if (error instanceof ToolError) throw new Error(redact(error.message));
    const callId = newCallId();
    createLog({ name, callId }).error("call crashed", { error });
    throw new Error(internalError(callId));
  }
}

async function validated<Input>(schema: StandardSchemaWithJSON<unknown, Input>, input: unknown) {
  const result = await schema["~standard"].validate(input);
  if (!result.issues) return result.value;
  const issues = result.issues.map(({ path, message }) =>
    path?.length ? `${path.join(".")}: ${message}` : message,
  );
  throw refusal(issues.join("; "));
}

const newCallId = () => crypto.randomUUID().slice(0, 8);
const internalError = (callId: string) =>
  `Internal error. The server's log has the details, under call ${callId}.`;

function failure(message: string, client?: string): CallToolResult {
  const error = redact(message);
  // Gemini CLI checks any JSON text against the output schema, and would report only the mismatch.
  const isGemini = client === "gemini-cli-mcp-client";
  const text = isGemini ? `Error: ${error}` : JSON.stringify({ ok: false, error });
  return { isError: true, content: [{ type: "text", text }] };
}
