import { findUp } from "./files.ts";
import type { Runtime } from "./host.ts";
import { runProcess } from "./process.ts";

/** Whether a repository was made. None is made inside another, or without Git. */
export async function initRepository(dir: string, runtime: Runtime): Promise<boolean> {
  if (findUp(dir, ".git")) return false;
  const env = { GIT_DIR: undefined, GIT_WORK_TREE: undefined };
  return (await runProcess("git", ["init", "--quiet"], runtime, { cwd: dir, env })).ok;
}
