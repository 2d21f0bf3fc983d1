export const EXIT = { done: 0, failed: 1, usage: 2, cancelled: 130 } as const;

interface Advice {
  /** What to do next. */
  hint?: string;
  /** Lines that show the cause. */
  evidence?: string;
  /** A program's whole output, instead of those lines. It is masked and cut short when it is shown. */
  output?: string;
  cause?: unknown;
}

/** A failure that the person can act on. `code` is stable, and appears in `--json` output. */
export class CliError extends Error {
  readonly code: string;
  readonly hint: string | undefined;
  readonly evidence: string | undefined;
  readonly output: string | undefined;
  readonly exitStatus: number = EXIT.failed;

  constructor(code: string, message: string, { hint, evidence, output, cause }: Advice = {}) {
    super(message, { cause });
    this.code = code;
    this.hint = hint;
    this.evidence = evidence;
    this.output = output;
  }

  /** The same failure, with other advice. */
  withHint(hint: string): CliError {
    const { code, message, evidence, output } = this;
    return new CliError(code, message, { hint, evidence, output, cause: this });
  }
}

/** The command line itself is wrong. */
export class UsageError extends CliError {
  override readonly exitStatus = EXIT.usage;

  constructor(message: string, hint?: string) {
    super("usage", message, { hint });
  }
}

export class Cancelled extends CliError {
  override readonly exitStatus = EXIT.cancelled;

  constructor() {
    super("cancelled", "Cancelled.");
  }
}

/** The result of `work`, or `fallback` where it throws a CliError. Any other error is a bug, and is rethrown. */
export function orElse<Result>(work: () => Result, fallback: Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof CliError) return fallback;
    throw error;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a failed system call, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the limit on file size was reached",
  EBUSY: "it is in use, or is a mount point",
  ELOOP: "its links form a loop",
  ENOTDIR: "part of its path is a file",
};

export function causeOf(error: unknown): string {
  return SYSTEM_CAUSES[systemCodeOf(error) ?? ""] ?? messageOf(error);
}
