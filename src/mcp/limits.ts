/** The SDKs' own limit for one stdio message. */
export const MAX_LINE_LENGTH = 10 * 2 ** 20;
/** All that a server may send on one connection. */
export const MAX_OUTPUT = 64 * 2 ** 20;
export const MAX_PAGES = 1000;
export const MAX_DEPTH = 200;

/** We stopped listening, since the server passed one of the limits above. */
export class LimitExceeded extends Error {}

export const tooMuchOutput = () =>
  new LimitExceeded(`it sent more than ${MAX_OUTPUT / 2 ** 20} MB`);

export function nestsTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((inner) => nestsTooDeep(inner, depth + 1));
}
