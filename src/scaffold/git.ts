import { findUp } from "../files.ts";
import type { Runtime } from "../host.ts";
import { run } from "../processes.ts";

/** Whether a repository was made. None is made inside another, or without Git. */
export async function initRepository(dir: string, runtime: Runtime): Promise<boolean> {
  if (findUp(dir, ".git")) return false;
  const env = { GIT_DIR: undefined, GIT_WORK_TREE: undefined };
  return (await run("git", ["init", "--quiet"], runtime, { cwd: dir, env })).ok;
}
