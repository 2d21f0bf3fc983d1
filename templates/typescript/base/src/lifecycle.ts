import { log } from "./log.ts";

type Work = () => unknown;

/** Clients kill a server about four seconds after they ask it to stop. */
const CANCEL_MS = 1000;
const SHUTDOWN_MS = 2500;

const startupWork: Work[] = [];
const shutdownWork: Work[] = [];
const running = new Map<AbortController, Promise<unknown>>();
let stopping = false;

/** Runs once, before the first request. If it fails, the server does not start. */
export function onStartup(work: Work): void {
  startupWork.push(work);
}

/** Runs once the running calls have been cancelled. What was added last runs first. */
export function onShutdown(work: Work): void {
  shutdownWork.push(work);
}

/** Runs a request's work with a signal that a shutdown also aborts, and that it waits for. */
export function cancellable<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  request?: AbortSignal,
): Promise<Result> {
  const controller = new AbortController();
  if (stopping) controller.abort();
  const done = work(request ? AbortSignal.any([request, controller.signal]) : controller.signal);
  running.set(controller, done);
  return done.finally(() => running.delete(controller));
}

export function startUp(): Promise<void> {
  return cancellable(async (signal) => {
    for (const work of startupWork) if (!signal.aborted) await work();
  });
}

/** Gives false if any shutdown work failed or ran out of time. */
export async function shutDown(): Promise<boolean> {
  stopping = true;
  for (const controller of running.keys()) controller.abort();
  await within(CANCEL_MS, Promise.allSettled(running.values()));
  const succeeded = await within(SHUTDOWN_MS, runShutdownWork());
  if (succeeded === undefined) log.error("shutdown work ran out of time");
  return succeeded ?? false;
}

async function runShutdownWork(): Promise<boolean> {
  let succeeded = true;
  for (const work of shutdownWork.splice(0).reverse()) {
    try {
      await work();
    } catch (error) {
      log.error("shutdown work failed", { error });
      succeeded = false;
    }
  }
  return succeeded;
}

/** The work's result, or undefined if it takes longer. */
export function within<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  return Promise.race([
    work,
    new Promise<undefined>((resolve) => setTimeout(resolve, ms, undefined)),
  ]);
}
