import { inspect } from "node:util";
import { LOG_LEVELS, redact, settings } from "./settings.ts";

type Level = (typeof LOG_LEVELS)[number];
type Fields = Record<string, unknown>;
export type Log = Record<Level, (message: string, fields?: Fields) => void>;

/** A log line is masked value by value, so that it stays JSON. It needs no second masking. */
const writeMasked = process.stderr.write.bind(process.stderr);

/** Writes JSON lines to stderr, each with these fields and without any secret. */
export function createLog(always: Fields): Log {
  const at = (level: Level) => (message: string, fields?: Fields) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(settings.LOG_LEVEL)) return;
    const entry = { time: new Date(), level, message, ...always, ...fields };
    writeMasked(`${toJson(entry)}\n`);
  };
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}

function toJson(entry: Fields): string {
  try {
    return JSON.stringify(entry, loggable);
  } catch {
    // A circular value has no JSON, and logging it must not fail the call.
    const shown = (value: unknown) => (typeof value === "object" ? inspect(value) : value);
    return JSON.stringify(entry, (key, value) => loggable(key, key ? shown(value) : value));
  }
}

function loggable(_key: string, value: unknown): unknown {
  if (value instanceof Error || typeof value === "bigint") return redact(inspect(value));
  if (typeof value === "string") return redact(value);
  if (typeof value === "number") return holdsSecret(String(value)) ? redact(String(value)) : value;
  if (!value || Array.isArray(value) || !Object.keys(value).some(holdsSecret)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [redact(key), inner]));
}

const holdsSecret = (text: string) => redact(text) !== text;

export const log = createLog({});
