import type { ProjectDraft } from "../../generate/target.ts";
import { settingsPath } from "../../project/settings.ts";

/** A generated server does not read its `.env` while this variable is 1. */
export const SKIP_ENV_FILE = "MCP_SKIP_ENV_FILE";

const LOADERS = {
  typescript: {
    call: /^loadEnvFile\(\w+\)/m,
    guarded: `if (process.env.${SKIP_ENV_FILE} !== "1") $&`,
  },
  python: {
    call: /^( +)load_env_file\(\w+\)/m,
    guarded: `$1if os.environ.get("${SKIP_ENV_FILE}") != "1":\n$1$&`,
  },
};

/**
 * Teaches the variable to a settings module from before it existed. Gives false if the module loads
 * `.env` in a way of its own, where a test that calls the server could reach real services.
 */
export function makeEnvFileSkippable(target: ProjectDraft): boolean {
  const path = settingsPath(target);
  const text = target.draft.read(path) ?? "";
  if (text.includes(SKIP_ENV_FILE)) return true;
  const { call, guarded } = LOADERS[target.language];
  if (!call.test(text)) return false;
  target.draft.write(path, text.replace(call, guarded));
  return true;
}
