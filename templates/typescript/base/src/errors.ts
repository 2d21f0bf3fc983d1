/** A failure that the model should read. Any other error is logged, and hidden from the model. */
export class ToolError extends Error {}
