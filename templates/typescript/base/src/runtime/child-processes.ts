// stdin and stdout carry the protocol. A child process that inherits them would swallow requests and
// garble answers, so it gets no input, and its output goes to stderr. Node cannot move the two
// descriptors aside, which leaves changing the options that a child is started with.
import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";

function redirect(stream: unknown, index: number): unknown {
  const descriptor = stream === "inherit" ? index : (Object(stream).fd ?? stream);
  if (descriptor === 0) return "ignore";
  return descriptor === 1 ? 2 : stream;
}

function redirected(options: unknown): unknown {
  const { stdio } = Object(options);
  const streams = stdio === "inherit" ? [0, 1, 2] : stdio;
  return Array.isArray(streams) ? { ...Object(options), stdio: streams.map(redirect) } : options;
}

function guard(owner: object, name: string): void {
  const original = Reflect.get(owner, name);
  Reflect.set(owner, name, function (this: unknown, ...args: unknown[]) {
    return original.apply(this, args.map(redirected));
  });
}

// Every asynchronous way to start a process ends in this method.
guard(childProcess.ChildProcess.prototype, "spawn");
for (const name of ["spawnSync", "execSync", "execFileSync"]) guard(childProcess, name);
syncBuiltinESMExports();
