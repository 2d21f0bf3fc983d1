/** For a file that may go, or be locked, between one look and the next. */
export function attempt<Result>(work: () => Result, fallback: Result): Result {
  try {
    return work();
  } catch {
    return fallback;
  }
}
