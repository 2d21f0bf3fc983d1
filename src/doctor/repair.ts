import { unsafeTextIn } from "../clients/expansion.ts";
import { isInProject } from "../clients/locations.ts";
import type { ConfigRoots } from "../clients/roots.ts";
import { fromFields, type Shape } from "../clients/shape.ts";
import { behindRelay, throughRelay } from "../relay/command.ts";
import { isHttp, type StdioEntry } from "../server/entry.ts";
import type { RegisteredEntry } from "../targets/inventory.ts";
import { type Fields, isFields, own, sameData } from "../util/json.ts";
import type { Finding } from "./finding.ts";

/** Repairs that add no path of this machine, and so are safe in a project's shared file. */
const PORTABLE: Finding["code"][] = ["command-has-arguments", "interpreter-gone"];

/** The entry with these findings repaired, or nothing if none of them can be. */
export function repairedEntry(
  { raw, location, config }: RegisteredEntry,
  findings: Finding[],
  roots: ConfigRoots,
): Fields | undefined {
  const written = fromFields(raw, location.shape)?.entry;
  if (!written || isHttp(written) || !isFields(raw) || config.rejection || location.wslDistro) {
    return undefined;
  }
  const textsOf = ({ command, args, env, cwd = "" }: StdioEntry) => [
    command,
    ...args,
    ...Object.values(env),
    cwd,
  ];
  const repaired = findings.reduce((entry, { code, repair }) => {
    if (!repair || (isInProject(location, roots) && !PORTABLE.includes(code))) return entry;
    const next = repairBehindRelay(entry, repair);
    const wouldExpand = textsOf(next).some(
      (text) =>
        !textsOf(entry).includes(text) &&
        unsafeTextIn(text, location.expansion, roots.host.platform),
    );
    return wouldExpand ? entry : next;
  }, written);
  return sameData(repaired, written)
    ? undefined
    : rewritten(raw, written, repaired, location.shape);
}

/** The relay follows its server to a new Node or a new folder. */
function repairBehindRelay(entry: StdioEntry, repair: (entry: StdioEntry) => StdioEntry) {
  const { server, relay } = behindRelay(entry);
  const repaired = repair(server);
  if (!relay) return repaired;
  const node = relay.node === server.command ? repaired.command : relay.node;
  const [before = "", after = ""] = [server.args[0], repaired.args[0]];
  const inProject = before.startsWith(relay.dir) && before.slice(relay.dir.length);
  const dir =
    inProject && after.endsWith(inProject) ? after.slice(0, -inProject.length) : relay.dir;
  return throughRelay(repaired, { ...relay, node, dir });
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
