import { randomBytes } from "node:crypto";
import type { Generate } from "../generate/addition.ts";
import { namesSetIn, storeSecret } from "../project/env-file.ts";
import { httpAccessOf, TOKEN_NAME } from "../project/http-access.ts";
import { ENV_FILE } from "../secrets/env-file.ts";
import type { Context } from "../util/context.ts";

const TOKEN_BYTES = 32;

const ADVICE = [
  `Clients must send the new ${TOKEN_NAME}, which is in ${ENV_FILE}, as a bearer token.`,
  "Run in this project, inspect, call, doctor and install use it for the server's own URL.",
];

/** Runs `generate`, and then gives the HTTP server a random token unless its owner has chosen. */
export function withNewToken(context: Context, generate: Generate): Generate {
  // Made once, since `create` may draft a project twice.
  const token = randomBytes(TOKEN_BYTES).toString("hex");
  return async (target) => {
    const addition = await generate(target);
    const { goesWithoutToken } = httpAccessOf(target, context.host.env);
    if (goesWithoutToken || namesSetIn(target.draft).has(TOKEN_NAME)) return addition;
    const addsOnlyToken = target.draft.changes().length === 0;
    storeSecret(target.draft, TOKEN_NAME, token);
    return {
      ...addition,
      ...(addsOnlyToken && { title: "Added a token for the HTTP server" }),
      next: [...addition.next, ...ADVICE],
    };
  };
}
