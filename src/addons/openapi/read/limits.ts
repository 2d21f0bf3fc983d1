// Text -> data, within limits that keep a document from exhausting time or memory.

export const MAX_NESTING = 200;

/** Why a file or an operation cannot be used, as the end of a sentence about it. */
export class UnusableError extends Error {}

export const tooDeep = () => new UnusableError(`is nested more than ${MAX_NESTING} levels deep`);
