/** The real stdout, which carries the protocol and nothing else. */
export const protocolOutput = process.stdout;

// From here on a stray console.log, yours or a library's, goes to stderr.
Object.defineProperty(process, "stdout", { get: () => process.stderr });
