import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  SdkError,
  SdkErrorCode,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { ToolError } from "./errors.ts";

const CANNOT_ASK =
  "Nothing was done. This needs the user's confirmation, and this client cannot ask for it.";
const TIME_TO_ANSWER_MS = 10 * 60_000;

/**
 * Asks the user, and runs `step` only after a yes. Return its result from the tool.
 * A client may call the tool again with the answer, so code outside `step` can run twice.
 */
export async function confirm<Result>(
  { mcpReq }: ServerContext,
  message: string,
  step: () => Promise<Result>,
): Promise<Result | InputRequiredResult> {
  const form: ElicitRequestFormParams = {
    message,
    requestedSchema: {
      type: "object",
      properties: { confirm: { type: "boolean", title: "Yes, go ahead" } },
      required: ["confirm"],
    },
  };
  // From revision 2026-07-28 on, each request says what its client can do.
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const client = envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
  // The question is its own key, so an answer counts only for the question that was asked.
  const answer = client ? inputResponse(mcpReq.inputResponses, message) : await ask(mcpReq, form);
  if (answer.kind !== "elicit") {
    const modes = client?.elicitation;
    if (!modes || (modes.url && !modes.form)) throw new ToolError(CANNOT_ASK);
    return inputRequired({ inputRequests: { [message]: inputRequired.elicit(form) } });
  }
  if (answer.action !== "accept" || answer.content?.confirm !== true) {
    throw new ToolError("Nothing was done. The user did not confirm.");
  }
  return step();
}

/** An earlier client is asked in the middle of the call. */
async function ask(request: ServerContext["mcpReq"], form: ElicitRequestFormParams) {
  const options = {
    relatedRequestId: request.id,
    signal: request.signal,
    timeout: TIME_TO_ANSWER_MS,
  };
  try {
    return { ...(await request.elicitInput(form, options)), kind: "elicit" as const };
  } catch (error) {
    request.signal.throwIfAborted();
    if (error instanceof SdkError && error.code === SdkErrorCode.CapabilityNotSupported) {
      throw new ToolError(CANNOT_ASK);
    }
    throw new ToolError(`Nothing was done. Asking the user failed: ${error}`);
  }
}
