import { randomBytes } from "node:crypto";
import type { Project } from "../languages/language.ts";
import { ENV_FILE } from "../secrets/env-file.ts";
import type { Variables } from "../util/host.ts";
import { namesSetIn, storeSecret } from "./env-file.ts";
import { httpAccessOf, TOKEN_NAME } from "./http-access.ts";

const TOKEN_BYTES = 32;

export const TOKEN_ADVICE = [
  `Clients must send the new ${TOKEN_NAME}, which is in ${ENV_FILE}, as a bearer token.`,
  "Run in this project, inspect, call, doctor and install use it for the server's own URL.",
];

/** Stores a new token unless the project has one or goes without, and says whether it did. */
export function addHttpToken(project: Project, env: Variables): boolean {
  const { draft } = project;
  if (httpAccessOf(project, env).goesWithoutToken || namesSetIn(draft).has(TOKEN_NAME))
    return false;
  storeSecret(draft, TOKEN_NAME, randomBytes(TOKEN_BYTES).toString("hex"));
  return true;
}
