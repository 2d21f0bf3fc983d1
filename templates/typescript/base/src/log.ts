import { inspect } from "node:util";
import { LOG_LEVELS, redact, settings } from "./settings.ts";

type Level = (typeof LOG_LEVELS)[number];
type Fields = Record<string, unknown>;
export type Log = Record<Level, (message: string, fields?: Fields) => void>;

/** Writes JSON lines to stderr, each with these fields and without any secret. */
export function createLog(always: Fields): Log {
  const at = (level: Level) => (message: string, fields?: Fields) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(settings.LOG_LEVEL)) return;
    const entry = { time: new Date(), level, message, ...always, ...fields };
    process.stderr.write(`${JSON.stringify(entry, loggable)}\n`);
  };
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}

function loggable(_key: string, value: unknown): unknown {
  if (value instanceof Error || typeof value === "bigint") return redact(inspect(value));
  return typeof value === "string" ? redact(value) : value;
}

export const log = createLog({});
