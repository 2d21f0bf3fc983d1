import {
  type Icon,
  isInputRequiredResult,
  type McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type ScopeChallengeHandler,
  type ServerContext,
  type StandardSchemaWithJSON,
  type ToolAnnotations,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { ToolError } from "./errors.ts";
import { cancellable } from "./lifecycle.ts";
import { createLog, type Log } from "./log.ts";
import { readArguments } from "./runtime/arguments.ts";
import { portable } from "./runtime/portable.ts";
import { failure, sendable, toResult } from "./runtime/results.ts";
import type { Returned } from "./runtime/returned.ts";
import { redact } from "./settings.ts";

/** A tool, resource or prompt. It adds itself to a server. */
export type Feature = (server: McpServer) => void;
export type ToolContext = ServerContext & { log: Log };

interface Tool<Input, Output, Result> {
  name: string;
  title?: string;
  description: string;
  inputSchema?: StandardSchemaWithJSON<unknown, Input>;
  outputSchema?: StandardSchemaWithJSON<unknown, Output>;
  annotations?: ToolAnnotations;
  icons?: Icon[];
  scopeChallenge?: ScopeChallengeHandler;
  _meta?: Record<string, unknown>;
  run(input: Input, context: ToolContext): Result;
  /** The output as text, by default its JSON. Some hosts show only this, so leave nothing out. */
  toText?(output: Output): string;
}

/** The SDK turns these into requests to the client. */
const FOR_THE_CLIENT = [
  ProtocolErrorCode.UrlElicitationRequired,
  ProtocolErrorCode.MissingRequiredClientCapability,
];

/** Gives a tool its checked arguments and output, its logging and its error results. */
export function defineTool<
  Input,
  Output = never,
  const Result extends Returned<Output> = Returned<Output>,
>(tool: Tool<Input, Output, Result>): Feature;
export function defineTool(tool: Tool<unknown, unknown, unknown>): Feature {
  const { name, run, toText, inputSchema: schema = z.object({}), ...config } = tool;
  const inputSchema = portable(schema, name);

  async function call(sent: unknown, context: ServerContext, client?: string) {
    const { signal } = context.mcpReq;
    const callId = newCallId();
    const log = createLog({ tool: name, callId });
    const started = Date.now();
    const elapsed = () => ({ ms: Date.now() - started });
    try {
      const input = await readArguments(sent, schema, inputSchema);
      signal.throwIfAborted();
      const returned = await run(input, { ...context, log });
      const result = await toResult(returned, config.outputSchema, toText);
      if (signal.aborted) log.info("call cancelled", elapsed());
      else if (isInputRequiredResult(result)) log.info("call needs input", elapsed());
      else if (result.isError) log.warn("call failed", elapsed());
      else log.info("call succeeded", elapsed());
      return result;
    } catch (error) {
      if (signal.aborted) {
        log.info("call cancelled", elapsed());
        return failure("The call was cancelled.", client);
      }
      if (error instanceof ProtocolError && FOR_THE_CLIENT.includes(error.code)) throw error;
      if (error instanceof ToolError) {
        log.warn("call failed", { ...elapsed(), error: error.message });
        return failure(error.message, client);
      }
      log.error("call crashed", { ...elapsed(), error });
      return failure(internalError(callId), client);
    }
  }

  return (server) =>
    server.registerTool(name, { ...config, inputSchema }, (sent, { mcpReq, ...context }) => {
      // Over HTTP, the session id stands in for the client's name.
      const session = context.http?.req?.headers.get("mcp-session-id");
      const client = session ?? server.server.getClientVersion()?.name;
      return cancellable(
        (signal) => call(sent, { ...context, mcpReq: { ...mcpReq, signal } }, client),
        mcpReq.signal,
      );
    });
}

/** For a resource's or a prompt's work: logs a crash, and keeps its text from the client. */
export async function guarded<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    const result = await cancellable(async () => work());
    const { contents, messages } = Object(result);
    return contents || messages ? sendable(result) : result;
  } catch (error) {
    if (error instanceof ProtocolError) throw error;
    if (error instanceof Error && error.name === "AbortError") throw new Error("Cancelled");
    if (error instanceof ToolError) throw new Error(sendable(redact(error.message)));
    const callId = newCallId();
    createLog({ name, callId }).error("call crashed", { error });
    throw new Error(internalError(callId));
  }
}

const newCallId = () => crypto.randomUUID().slice(0, 8);
const internalError = (callId: string) =>
  `Internal error. The server's log has the details, under call ${callId}.`;
