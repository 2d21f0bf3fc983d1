/** The parts of a tool that a client sends to the model with every request. */
export interface ToolDefinition {
  name?: unknown;
  description?: unknown;
  inputSchema?: unknown;
}

const BYTES_PER_TOKEN = 4;

/** Roughly what a tool list costs. Each model has its own tokenizer, so this is a rule of thumb. */
export function estimateTokens(tools: readonly ToolDefinition[]): number {
  const bytes = tools.reduce(
    (sum, { name, description, inputSchema }) =>
      sum + Buffer.byteLength(JSON.stringify({ name, description, inputSchema })),
    0,
  );
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}
