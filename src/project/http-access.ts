// Where a generated project's HTTP server listens and whom it lets in, as its settings have it.

import type { Project } from "../languages/language.ts";
import type { Variables } from "../util/host.ts";
import { valuesSetIn } from "./env-file.ts";
import { HTTP_SETTINGS } from "./http-settings.ts";
import { settingsPath } from "./settings.ts";

export const TOKEN_NAME = "MCP_AUTH_TOKEN";

const OAUTH_NAMES = HTTP_SETTINGS.map(({ name }) => name).filter((name) => name.includes("OAUTH"));
const TRUE_WORD = /^(true|1|yes|y|on)$/i;

export interface HttpAccess {
  /** Absent where the settings module has a default that cannot be read. */
  host: string | undefined;
  port: string | undefined;
  token: string | undefined;
  /** Whether OAuth, or no authorization, has been chosen. A token beside either is an error. */
  goesWithoutToken: boolean;
}

/** As for the server, a variable wins over `.env`, and that over the settings module's default. */
export function httpAccessOf(project: Project, env: Variables): HttpAccess {
  const stored = valuesSetIn(project.draft);
  const given = (name: string) => (env[name] || stored.get(name))?.trim();
  return {
    host: given("HOST") ?? defaultOf(project, "HOST"),
    port: given("PORT") ?? defaultOf(project, "PORT"),
    token: given(TOKEN_NAME),
    goesWithoutToken:
      OAUTH_NAMES.some(given) || TRUE_WORD.test(given("MCP_ALLOW_UNAUTHENTICATED") ?? ""),
  };
}

/** The owner may have changed it, in `.default("3000")` or `= "3000"`. */
function defaultOf(project: Project, name: string): string | undefined {
  const declaration = new RegExp(`^[ \\t]*${name}:.*?(?:\\.default\\(|= )["']?([\\w.:]+)`, "m");
  return project.draft.read(settingsPath(project))?.match(declaration)?.[1];
}
