import { existsSync } from "node:fs";
import { type ConfigFile, readConfig } from "../config/config.ts";
import { CliError } from "../util/errors.ts";
import type { Fields } from "../util/json.ts";

/** Any table of a client's settings. It is empty where the file is missing or broken. */
export async function settingsAt(path: string, table: string[] = []): Promise<Fields> {
  if (!existsSync(path)) return {};
  const format: ConfigFile["format"] = path.endsWith(".toml") ? "toml" : "json";
  try {
    return (await readConfig({ path, format, table })).servers;
  } catch (error) {
    if (error instanceof CliError) return {};
    throw error;
  }
}
