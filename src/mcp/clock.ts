/** A time limit that can be started afresh, and that does not run while a person is being asked. */
export function startClock(limitMs: number, onTimeout: () => void) {
  let timer = setTimeout(onTimeout, limitMs);
  let pauses = 0;

  function restart(): void {
    clearTimeout(timer);
    if (pauses === 0) timer = setTimeout(onTimeout, limitMs);
  }
  function pause(): void {
    pauses++;
    clearTimeout(timer);
  }
  function untimed<Result>(work: () => Promise<Result>): Promise<Result> {
    pause();
    return work().finally(() => {
      pauses--;
      restart();
    });
  }
  return { restart, untimed, stop: pause };
}
