import { availableParallelism } from "node:os";
import type { Target } from "../targets/target.ts";
import type { Check } from "./check.ts";
import type { Examination } from "./examine.ts";

/** Twice the cores, since a starting server also waits. More would distort start-up times. */
const AT_ONCE = Math.min(Math.max(2 * availableParallelism(), 4), 8);

/** Starts each check's server, and adds what that shows. */
export async function startServers(
  checks: Check[],
  examine: (target: Target) => Promise<Examination>,
): Promise<void> {
  // Two copies of one server might fight over a port or a lock, so they take turns.
  const turns = new Map<string, Check[]>();
  for (const check of checks.filter(({ target }) => target)) {
    const key = JSON.stringify(check.target?.entry);
    turns.set(key, [...(turns.get(key) ?? []), check]);
  }
  const queue = turns.values();
  const work = async () => {
    for (const turn of queue) {
      for (const check of turn) {
        const { findings, answer } = await examine(check.target as Target);
        check.findings.push(...findings);
        check.answer = answer;
      }
    }
  };
  // On Ctrl-C, wait for every server to end before exiting.
  const outcomes = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
}
