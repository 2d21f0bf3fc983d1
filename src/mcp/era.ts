/** `legacy` opens with `initialize`; `modern` is revision 2026-07-28. */
export type Era = "legacy" | "modern";

export const MODERN_REVISION = "2026-07-28";

/** What each request of the modern era carries in its `_meta`. */
export const modernEnvelope = (clientInfo: { name: string; version: string }) => ({
  "io.modelcontextprotocol/protocolVersion": MODERN_REVISION,
  "io.modelcontextprotocol/clientCapabilities": {},
  "io.modelcontextprotocol/clientInfo": clientInfo,
});
