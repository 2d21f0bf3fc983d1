import type { Where } from "../clients/client.ts";
import { unsafeTextIn } from "../clients/expansion.ts";
import { isInProject } from "../clients/places.ts";
import { fromFields, type Shape } from "../clients/shape.ts";
import { type Fields, isFields, own, sameData } from "../config/format.ts";
import { isHttp, type StdioEntry } from "../entry.ts";
import type { Fault } from "./finding.ts";
import type { Registered } from "./registered.ts";

/** These write no path of this machine where there was none, so a shared file may have them. */
const PORTABLE: Fault["code"][] = ["command-has-arguments", "interpreter-gone"];

/** The entry with these faults repaired, or nothing if none of them can be. */
export function repairedEntry(
  { raw, place, config }: Registered,
  faults: Fault[],
  where: Where,
): Fields | undefined {
  const written = fromFields(raw, place.shape)?.entry;
  if (!written || isHttp(written) || !isFields(raw) || config.rejection || place.wslDistro) {
    return undefined;
  }
  const textsOf = ({ command, args, env, cwd = "" }: StdioEntry) => [
    command,
    ...args,
    ...Object.values(env),
    cwd,
  ];
  const repaired = faults.reduce((entry, { code, repair }) => {
    if (!repair || (isInProject(place, where) && !PORTABLE.includes(code))) return entry;
    const next = repair(entry);
    const wouldExpand = textsOf(next).some(
      (text) =>
        !textsOf(entry).includes(text) && unsafeTextIn(text, place.expansion, where.host.platform),
    );
    return wouldExpand ? entry : next;
  }, written);
  return sameData(repaired, written) ? undefined : rewritten(raw, written, repaired, place.shape);
}

/** Changes only what differs, wherever this entry keeps it. */
function rewritten(raw: Fields, old: StdioEntry, entry: StdioEntry, shape: Shape): Fields {
  const nest = ["transport", "command"].find((key) => isFields(raw[key]));
  const holder = nest ? (raw[nest] as Fields) : raw;
  const { command, args, env, cwd } = entry;
  const changes: Fields = shape.commandIsArray
    ? { command: [command, ...args] }
    : { [nest === "command" ? "path" : "command"]: command, ...(args.length > 0 && { args }) };
  if (env.PATH !== old.env.PATH) {
    changes[shape.envKey] = { ...(own(holder, shape.envKey) as Fields), PATH: env.PATH };
  }
  if (cwd !== old.cwd) changes.cwd = cwd;
  return nest ? { ...raw, [nest]: { ...holder, ...changes } } : { ...raw, ...changes };
}
