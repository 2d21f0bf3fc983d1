// The least of each model API that a client accepts. `read` finds the tools on offer and the tool
// results so far in a request. `reply` gives the events that make `call`, or that end the turn.

const DONE = "Finished.";
const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));

const anthropic = {
  path: /\/messages(\?|$)/,
  read: ({ tools = [], messages }) => ({
    tools,
    results: messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result")
      .map(({ content }) => textOf(content)),
  }),
  reply: (call, id) => [
    {
      type: "message_start",
      message: { id, role: "assistant", content: [], usage: { input_tokens: 1, output_tokens: 1 } },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: call
        ? { type: "tool_use", id, name: call.name, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: JSON.stringify(call.args) }
        : { type: "text_delta", text: DONE },
    },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: call ? "tool_use" : "end_turn" },
      usage: { output_tokens: 1 },
    },
    { type: "message_stop" },
  ],
};

const responses = {
  path: /\/responses$/,
  read: ({ tools = [], input }) => ({
    tools: tools.flatMap(
      (one) => one.tools?.map((tool) => ({ ...tool, namespace: one.name })) ?? one,
    ),
    results: input
      .filter(({ type }) => type === "function_call_output")
      .map(({ output }) => textOf(output)),
  }),
  reply: (call, id) => [
    { type: "response.created", response: { id } },
    {
      type: "response.output_item.done",
      item: call
        ? {
            type: "function_call",
            call_id: id,
            namespace: call.namespace,
            name: call.name,
            arguments: JSON.stringify(call.args),
          }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: DONE }] },
    },
    { type: "response.completed", response: { id } },
  ],
};

const chat = {
  path: /\/chat\/completions$/,
  read: ({ tools = [], messages }) => ({
    tools: tools.flatMap((tool) => tool.function ?? []),
    results: messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
  }),
  reply(call, id) {
    const chunk = (delta, finish_reason) => ({ id, choices: [{ index: 0, delta, finish_reason }] });
    if (!call) return [chunk({ role: "assistant", content: DONE }), chunk({}, "stop"), "[DONE]"];
    const made = { name: call.name, arguments: JSON.stringify(call.args) };
    const tool_calls = [{ index: 0, id, type: "function", function: made }];
    return [chunk({ role: "assistant", tool_calls }), chunk({}, "tool_calls"), "[DONE]"];
  },
};

const gemini = {
  path: /:streamGenerateContent/,
  read: ({ tools = [], contents }) => ({
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
    results: contents
      .flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []))
      .map(({ response }) => textOf(response)),
  }),
  reply(call) {
    const parts = [call ? { functionCall: { name: call.name, args: call.args } } : { text: DONE }];
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
  },
};

export const APIS = [anthropic, responses, chat, gemini];
