// Reads pnpm's settings file, and adds to it by splicing, so that its comments and layout stay.

import { load } from "js-yaml";
import type { Draft } from "../../draft/draft.ts";
import { type Fields, own, sameData } from "../../util/json.ts";
import { settingsOf } from "../workspace.ts";

export const PNPM_SETTINGS = "pnpm-workspace.yaml";

/** A file that is missing or does not parse has no settings. */
function yamlSettings(text: string): Fields {
  return settingsOf(() => load(text));
}

/** Adds an entry to a top-level map, unless the map already has that key. */
export function addPnpmSetting(draft: Draft, map: string, key: string, value: string | boolean) {
  const text = draft.read(PNPM_SETTINGS) ?? "";
  const settings = yamlSettings(text);
  if (own(settings[map], key) !== undefined) return;
  const entry = `${/^\w+$/.test(key) ? key : JSON.stringify(key)}: ${value}`;
  const edited = withEntry(text, map, entry);
  const wanted = { ...settings, [map]: { ...(settings[map] as Fields), [key]: value } };
  if (sameData(yamlSettings(edited), wanted)) draft.write(PNPM_SETTINGS, edited);
  else draft.conflict(PNPM_SETTINGS, `needs ${entry} under ${map}, and could not be edited`);
}

function withEntry(text: string, map: string, entry: string): string {
  const inlineOpening = new RegExp(`^["']?${map}["']?:\\s*\\{`, "m");
  if (inlineOpening.test(text)) return text.replace(inlineOpening, `$& ${entry},`);
  const heading = new RegExp(`^["']?${map}["']?:.*`, "m").exec(text);
  if (!heading) return `${text.trimEnd()}\n\n${map}:\n  ${entry}\n`.trimStart();
  const end = heading.index + heading[0].length;
  const indentation = text.slice(end).match(/^( *)[^\s#]/m)?.[1] || "  ";
  return `${text.slice(0, end)}\n${indentation}${entry}${text.slice(end)}`;
}
