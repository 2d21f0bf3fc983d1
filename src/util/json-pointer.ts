import { unescape as unescaped } from "node:querystring";
import { own } from "./json.ts";

/** What a `$ref` within the same schema points to. */
export function referredTo(reference: string, root: unknown): unknown {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  return reference
    .split("/")
    .slice(1)
    .map((part) => unescaped(part).replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce((value, key) => (Array.isArray(value) ? value[Number(key)] : own(value, key)), root);
}
