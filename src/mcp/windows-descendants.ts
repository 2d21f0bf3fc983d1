// Windows has no process groups. A server's helpers are found by the ids of their parents.

import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { systemProgram } from "../util/path-lookup.ts";

const QUIETLY = { windowsHide: true, encoding: "latin1", timeout: 10_000 } as const;
const ID_IN_TASK_LIST = /^"[^"]*","(\d+)"/gm;
const PARENT_AND_CHILD = /^(\d+) +(\d+)/gm;
const LIST_IN_POWERSHELL =
  "Get-CimInstance Win32_Process | ForEach-Object { '{0} {1}' -f $_.ParentProcessId, $_.ProcessId }";

/** These programs may write UTF-16. */
const rowsOf = (output: string, row: RegExp) =>
  [...output.replaceAll("\0", "").matchAll(row)].map((match) => match.slice(1).map(Number));

/** Each process's parent, by id. Newer versions of Windows lack wmic, which is the quicker way. */
function readParents(): Promise<Map<number, number>> {
  const wmic = systemProgram("wbem\\wmic.exe");
  const powerShell = systemProgram("WindowsPowerShell\\v1.0\\powershell.exe");
  const [command, args] = existsSync(wmic)
    ? [wmic, ["process", "get", "ParentProcessId,ProcessId"]]
    : [powerShell, ["-NoProfile", "-NonInteractive", "-Command", LIST_IN_POWERSHELL]];
  return new Promise((resolve) => {
    const child = execFile(command, args, QUIETLY, (_error, output) => {
      resolve(
        new Map(rowsOf(output, PARENT_AND_CHILD).map(([parent = 0, id = 0]) => [id, parent])),
      );
    });
    child.stdin?.end();
  });
}

/** Call this before the server starts. It gives a function that finds what the server has started. */
export function descendantFinder() {
  // An older process may name a parent that is long gone, and whose id the server now has.
  const { stdout } = spawnSync(systemProgram("tasklist.exe"), ["/fo", "csv", "/nh"], QUIETLY);
  const earlier = new Set(rowsOf(stdout ?? "", ID_IN_TASK_LIST).flat());

  return async (server: number, hasEnded: boolean): Promise<number[]> => {
    if (earlier.size === 0) return [];
    const parents = await readParents();
    // Another process has been given its id.
    if (hasEnded && parents.has(server)) return [];
    const family = new Set([server]);
    for (const member of family) {
      for (const [id, parent] of parents) if (parent === member && !earlier.has(id)) family.add(id);
    }
    return [...family].slice(1);
  };
}
