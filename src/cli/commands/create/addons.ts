// How `create` offers the add-ons: their flags, what those ask for, and how to repeat it.

import type { Addon, AddonRequest } from "../../../addons/addon.ts";
import { ADDONS } from "../../../addons/index.ts";
import { messageOf, UsageError } from "../../../util/errors.ts";
import {
  flagOf,
  listOf,
  type OptionSpec,
  type OptionTable,
  oneOf,
  optionWords,
} from "../../../util/options.ts";
import { listed } from "../../../util/text.ts";
import type { Prompts } from "../../../util/ui.ts";

const LISTED = ADDONS.filter(({ onCreate }) => onCreate === "with");

/** `A_KEY B_KEY` is two names, and `api key` is one. */
const SEVERAL_NAMES = /^(?=.*_)[A-Z\d_\s]+$/;

const ownFlagOf = ({ onCreate }: Addon) => (typeof onCreate === "object" ? onCreate : undefined);

/** Those that bring tools come first, since the others may need to know of their secrets. */
const WITH_OWN_FLAG = ADDONS.filter(ownFlagOf).sort(
  (a, b) => Number(b.bringsTools ?? false) - Number(a.bringsTools ?? false),
);

const withDependencies = (addon: Addon): Addon[] => [
  ...(addon.dependsOn ?? []).flatMap(withDependencies),
  addon,
];

function describeListed({ id, dependsOn }: Addon): string {
  return dependsOn ? `${id} (which brings ${listed(dependsOn.map((other) => other.id))})` : id;
}

function optionsOfAddon(addon: Addon): OptionTable {
  const { key = "", description = "", repeatable } = ownFlagOf(addon) ?? {};
  const parse = addon.argument?.parse ?? String;
  const own: OptionSpec = {
    value: addon.argument?.name,
    description,
    parse: repeatable ? listOf(parse, SEVERAL_NAMES) : (typed) => [parse(typed)],
    format: (args: string[]) => args,
  };
  return { [key]: own, ...addon.options };
}

export const ADDON_OPTIONS: OptionTable = {
  ...Object.assign({}, ...WITH_OWN_FLAG.map(optionsOfAddon)),
  with: {
    value: "<list>",
    description: `also add ${listed(LISTED.map(describeListed), "or")}`,
    parse: listOf(
      oneOf(
        "--with",
        LISTED.map(({ id }) => id),
      ),
    ),
  },
};

/** Offers every add-on that has a flag, and gives the flags for those that were chosen. */
export async function askAddons(prompts: Prompts): Promise<Record<string, unknown>> {
  const choices = [...LISTED, ...WITH_OWN_FLAG].map(({ id, summary }) => ({
    value: id,
    label: id,
    hint: summary.split(";")[0],
  }));
  const chosen = await prompts.many("Add anything else? Space selects, Enter goes on", choices, []);
  const flags: Record<string, unknown> = { with: chosen };
  for (const addon of WITH_OWN_FLAG.filter(({ id }) => chosen.includes(id))) {
    const { key = "", question = "" } = ownFlagOf(addon) ?? {};
    const parse = (typed: string) => typed && ADDON_OPTIONS[key]?.parse?.(typed, [] as never);
    const validate = (typed: string) => {
      try {
        return void parse(typed);
      } catch (error) {
        return messageOf(error);
      }
    };
    flags[key] = parse(await prompts.text({ message: question, validate })) || [];
  }
  return flags;
}

/** The add-ons that these flags ask for, in the order to apply them. */
export function requestedAddons(flags: Record<string, unknown>): AddonRequest[] {
  const named = LISTED.filter(({ id }) => (flags.with as string[] | undefined)?.includes(id));
  const isBrought = (addon: Addon) =>
    named.some((other) => other !== addon && withDependencies(other).includes(addon));
  return [
    ...WITH_OWN_FLAG.flatMap((addon) => requestByOwnFlag(addon, flags) ?? []),
    ...named.filter((addon) => !isBrought(addon)).map((addon) => requestOf(addon, [], flags)),
  ];
}

function requestByOwnFlag(addon: Addon, flags: Record<string, unknown>): AddonRequest | undefined {
  const key = ownFlagOf(addon)?.key ?? "";
  const args = (flags[key] ?? []) as string[];
  if (args.length > 0) return requestOf(addon, args, flags);
  const stray = Object.keys(addon.options ?? {}).find((option) => option in flags);
  if (stray) throw new UsageError(`${flagOf(stray)} goes with ${flagOf(key)}.`);
  return undefined;
}

/** It gets only its own flags, since create's `--description` is not an add-on's. */
function requestOf(addon: Addon, args: string[], flags: Record<string, unknown>): AddonRequest {
  const keys = [...Object.keys(addon.options ?? {}), "dryRun"].filter((key) => key in flags);
  return { addon, args, flags: Object.fromEntries(keys.map((key) => [key, flags[key]])) };
}

/** The flags that ask for the same add-ons again. */
export function addonWords(requests: AddonRequest[]): string[] {
  const byOwnFlag = requests.flatMap(({ addon, args, flags }) => {
    const key = ownFlagOf(addon)?.key;
    return optionWords(ADDON_OPTIONS, { ...(key && { [key]: args }), ...flags } as never);
  });
  const ids = requests
    .flatMap(({ addon }) => withDependencies(addon))
    .filter((addon) => LISTED.includes(addon))
    .map(({ id }) => id);
  return [...byOwnFlag, ...optionWords(ADDON_OPTIONS, { with: [...new Set(ids)] } as never)];
}
