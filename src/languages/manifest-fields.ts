/** A manifest's fields may be of any type, since its owner edits it. */
// biome-ignore lint/suspicious/noExplicitAny: each use goes through `firstText`
export type LooseFields = Record<string, any>;

export const firstText = (...candidates: unknown[]) =>
  candidates.find((value): value is string => typeof value === "string" && value.trim() !== "");
