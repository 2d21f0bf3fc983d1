import type { Draft } from "../draft/draft.ts";
import { ConfigSyntaxError } from "./format.ts";
import { setValue } from "./json.ts";

/** Sets a value in a JSON file by splicing, so that its owner's formatting stays. */
export function setInJson(draft: Draft, path: string, keys: string[], value: unknown): void {
  try {
    draft.write(path, setValue(draft.read(path) ?? "", keys, value));
  } catch (error) {
    if (!(error instanceof ConfigSyntaxError)) throw error;
    draft.conflict(path, error.message);
  }
}
