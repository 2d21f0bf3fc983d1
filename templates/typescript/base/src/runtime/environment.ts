import * as z from "zod";
import { ToolError } from "../errors.ts";
import { loadEnvFile } from "./env-file.ts";
import { createRedactor } from "./redact.ts";

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
/** Other programs' words for them, since some clients pass on the shell's variables. */
const LOG_SYNONYMS: Record<string, string> = {
  trace: "debug",
  warning: "warn",
  critical: "error",
  fatal: "error",
};

export const logLevel = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite((word) => LOG_SYNONYMS[word] ?? word)
  .pipe(z.enum(LOG_LEVELS));

const secrets: string[] = [];

/** Marks a setting whose value is kept out of logs and errors. */
export const secret = z
  .string()
  .overwrite((value) => {
    secrets.push(value);
    return value;
  })
  .optional();

export function loadSettings<Schema extends z.ZodObject>(schema: Schema, envFile: string) {
  // Tests must not reach real services. Node's test runner sets NODE_TEST_CONTEXT.
  const skipEnvFile = process.env.MCP_SKIP_ENV_FILE ?? (process.env.NODE_TEST_CONTEXT ? "1" : "0");
  if (skipEnvFile !== "1") loadEnvFile(envFile);

  // An empty variable counts as unset.
  const given = Object.keys(schema.shape).map((name) => [name, process.env[name] || undefined]);
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    throw new Error(`Check ${envFile} and the environment:\n${z.prettifyError(parsed.error)}`);
  }
  const settings = parsed.data;

  /** For a setting that a tool cannot work without. The other tools work while it is unset. */
  function requireSetting<Name extends keyof z.output<Schema>>(name: Name) {
    const value = settings[name];
    if (value !== undefined) return value;
    throw new ToolError(
      `${String(name)} is not set. Add it to ${envFile}, or to this server's settings in the client, and restart the server.`,
    );
  }

  return { settings, requireSetting, redact: createRedactor(secrets) };
}
