// Updates the entries that we wrote in manifests, configs and ignore files, and leaves the others.

import { setInJson } from "../config/draft-json.ts";
import { addKey, removeKey, replaceValue, setItems } from "../config/toml-splice.ts";
import type { Draft } from "../draft/draft.ts";
import { entriesIn, mergeEntries } from "../project/entries.ts";
import type { GeneratedRecord } from "../project/generated-files.ts";
import { differingKeys, type Fields, isFields, sameData } from "../util/json.ts";

/** Where older files stay, `onlyAdds` keeps the entries that they may depend on. */
export function upgradeEntries(
  draft: Draft,
  record: GeneratedRecord,
  wanted: GeneratedRecord["entries"],
  { onlyAdds }: { onlyAdds: boolean },
): void {
  for (const [path, latest] of Object.entries(wanted)) {
    const [earlier, current] = [record.entries[path], entriesIn(draft, path)];
    if (!earlier || !current || sameData(earlier, latest)) continue;
    const next = (onlyAdds ? mergeEntries(undefined, latest, earlier) : latest) as Fields;
    const merged = mergeEntries(earlier, current, next) as Fields;
    for (const [keys, value] of differences(current, merged, []))
      setEntry(draft, path, keys, value);
    record.entries[path] = next;
  }
}

function differences(before: Fields, after: Fields, keys: string[]): [string[], unknown][] {
  return differingKeys(before, after).flatMap((key): [string[], unknown][] => {
    const [old, value] = [before[key], after[key]];
    const isTable = isFields(old) && isFields(value);
    return isTable ? differences(old, value, [...keys, key]) : [[[...keys, key], value]];
  });
}

function setEntry(draft: Draft, path: string, keys: string[], value: unknown): void {
  if (path.endsWith(".json")) setInJson(draft, path, keys, value);
  else if (path.endsWith(".toml"))
    draft.write(path, setInToml(draft.read(path) ?? "", keys, value));
  else draft.write(path, `${(value as string[]).join("\n")}\n`);
}

function setInToml(text: string, keys: string[], value: unknown): string {
  if (value === undefined) return removeKey(text, keys);
  const spliced = Array.isArray(value) ? setItems(text, keys, value) : undefined;
  return spliced ?? replaceValue(text, keys, value) ?? addKey(text, keys, value);
}
