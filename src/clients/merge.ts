import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { type Fields, isFields, sameData } from "../util/json.ts";
import type { Portable } from "./portable.ts";
import { flattened, namesSetBy, type Shape, URL_KEYS } from "./shape.ts";

/** Keys that always come from the new entry. */
const LAUNCH_KEYS = ["type", "transport", "command", "args", ...URL_KEYS];
const STDIO_KEYS = ["env", "environment", "env_vars", "envFile", "cwd"];
const HTTP_KEYS = [
  "headers",
  "http_headers",
  "env_http_headers",
  "bearer_token_env_var",
  "headersHelper",
  "oauth",
  "auth",
];

interface Merged {
  fields: Fields;
  /** What the person had added, as in `env.API_KEY` or `timeout`. */
  kept: string[];
  /** What no longer applies. */
  dropped: string[];
}

/** A new entry over an old one of the same name. Gives the old one itself if they agree. */
export function merge(old: unknown, fresh: Fields, shape: Shape, portable?: Portable): Merged {
  if (!isFields(old)) return { fields: fresh, kept: [], dropped: [] };
  const former = flattened(old);
  const foreign = foreignKeys(former, fresh);
  const merged: Merged = { fields: { ...fresh }, kept: [], dropped: [] };
  for (const [key, value] of Object.entries(former)) {
    if (LAUNCH_KEYS.includes(key)) continue;
    if (foreign.includes(key) || (key === "cwd" && isGone(String(value)))) merged.dropped.push(key);
    else keep(merged, [key, value], fresh, shape);
  }
  if (portable) dropLocalPaths(merged, shape);
  passAllThroughWsl(merged.fields);
  const agrees = sameData(essentials(former), essentials(merged.fields));
  return agrees ? { fields: old, kept: [], dropped: [] } : merged;
}

/** Carries one key of the old entry over, less the variables and headers that the new one sets. */
function keep(merged: Merged, [key, value]: [string, unknown], fresh: Fields, shape: Shape): void {
  const isSet = setBy(fresh, shape);
  if (key === "env_vars" && Array.isArray(value)) {
    const now = (fresh.env_vars ?? []) as unknown[];
    const names = value.filter((name) => now.includes(name) || !isSet(String(name)));
    merged.fields[key] = [...new Set([...names, ...now])];
    if (names.some((name) => !now.includes(name))) merged.kept.push(key);
  } else if (
    isFields(value) &&
    [shape.envKey, shape.headersKey, "env_http_headers"].includes(key)
  ) {
    const others = Object.entries(value).filter(([name]) => !isSet(name));
    merged.fields[key] = { ...Object.fromEntries(others), ...(fresh[key] as Fields) };
    merged.kept.push(...others.map(([name]) => `${key}.${name}`));
  } else if (!(key in fresh) && !(key === "bearer_token_env_var" && isSet("Authorization"))) {
    merged.fields[key] = value;
    merged.kept.push(key);
  }
}

/** The old entry's PATH and absolute working folder would tie a portable entry to this machine. */
function dropLocalPaths(merged: Merged, { envKey }: Shape): void {
  const { fields } = merged;
  const drop = (label: string, holder: Fields, key: string) => {
    if (!merged.kept.includes(label) || !isAbsolute(String(holder[key]))) return;
    delete holder[key];
    merged.kept = merged.kept.filter((other) => other !== label);
    merged.dropped.push(label);
  };
  drop("cwd", fields, "cwd");
  drop(`${envKey}.PATH`, fields[envKey] as Fields, "PATH");
}

/** Whether a working folder no longer exists, as after its project has moved. */
const isGone = (path: string) => isAbsolute(path) && !/[${%]/.test(path) && !existsSync(path);

/** Whether the new entry sets a variable or header, by value or by reference. */
function setBy(fresh: Fields, shape: Shape): (name: string) => boolean {
  const fold = (name: string) => ("command" in fresh ? name : name.toLowerCase());
  const names = namesSetBy(fresh, shape);
  return (name) => names.map(fold).includes(fold(name));
}

/** The other transport's keys, and credentials that were meant for another host. */
function foreignKeys(former: Fields, fresh: Fields): string[] {
  if ("command" in fresh) return HTTP_KEYS;
  const [before, after] = [former, fresh].map((fields) => {
    const url = String(URL_KEYS.map((key) => fields[key]).find(Boolean));
    return URL.canParse(url) ? new URL(url).origin : url;
  });
  return before === after ? STDIO_KEYS : [...STDIO_KEYS, ...HTTP_KEYS];
}

function passAllThroughWsl({ command, env }: Fields): void {
  if (command !== "wsl.exe" || !isFields(env)) return;
  const { WSLENV, ...variables } = env;
  if (Object.keys(variables).length > 0) env.WSLENV = Object.keys(variables).sort().join(":");
}

/** The entry without the fields that equal a client's defaults. */
function essentials({ type, args, ...rest }: Fields): Fields {
  return { ...rest, type: type ?? "stdio", args: args ?? [] };
}
