import { resolve } from "node:path";
import { launchOf } from "../../../clients/launch.ts";
import { valuesOf, withValues } from "../../../clients/shape.ts";
import type { HttpRecord } from "../../../mcp/http-transport.ts";
import { isHttp, type ServerEntry } from "../../../server/entry.ts";
import { loginAdvice } from "../../../targets/login.ts";
import { withVariableValues } from "../../../targets/remote.ts";
import { CliError } from "../../../util/errors.ts";
import type { Host } from "../../../util/host.ts";
import { sameData } from "../../../util/json.ts";
import { selfCommand } from "../../../util/self.ts";
import type { CliContext } from "../../command.ts";
import { loginsFor } from "../../logins.ts";
import { withShellPath } from "../../portable.ts";
import type { RegistrationPlan } from "../../register.ts";
import type { RegistrationRequest } from "../../registration-request.ts";
import { verifyWithProgress } from "../../steps.ts";

const SIGN_IN_HINT =
  "If it needs a token, pass --token-env or --header. If it uses OAuth, sign in with the login command, or pass --no-verify.";
const CLIENTS_SIGN_IN = "No client gets your token, so each one will ask you to sign in.";

/** Tries each distinct entry that the plan leads to, and gives the server's tools. */
export async function verifyPlan(
  context: CliContext,
  request: RegistrationRequest,
  plan: RegistrationPlan,
) {
  const logins = loginsFor(context);
  let tools: string[] = [];
  for (const entry of distinctEntries(request, plan, context.host)) {
    try {
      ({ tools } = await logins.offering(() =>
        verifyWithProgress(context, entry, logins.authorizer),
      ));
      if (isHttp(entry) && logins.recordOf(entry.url)?.login === "used")
        context.ui.info(CLIENTS_SIGN_IN);
    } catch (error) {
      if (!(error instanceof CliError) || error.code !== "server-failed") throw error;
      const doctor = `To find the cause, give the same ${isHttp(entry) ? "URL" : "folder or -- COMMAND"} to: ${selfCommand(context.host, ["doctor"])}`;
      throw error.withHint(
        [
          error.hint,
          isHttp(entry) && accessHint(entry.url, logins.recordOf(entry.url), context.host),
          doctor,
        ]
          .filter(Boolean)
          .join(" "),
      );
    }
  }
  return tools;
}

function accessHint(url: string, http: HttpRecord | undefined, host: Host): string {
  const advice = http && loginAdvice(http, url, host);
  if (!advice) return SIGN_IN_HINT;
  const cause = http.loginError ? `${http.loginError.message} ` : "";
  return `${cause}${advice}\nTo leave the sign-in to the client, pass --no-verify.`;
}

/** What was given, over what each file keeps of an older entry. */
function distinctEntries(
  request: RegistrationRequest,
  plan: RegistrationPlan,
  host: Host,
): ServerEntry[] {
  const { entry, references = {}, projectDir } = request;
  const given = withVariableValues({ entry, references }, host, "Set it, or pass --no-verify.");
  const entries = plan.changes.map(({ action, entry, locations }) => {
    const launched = launchOf(entry, locations[0], { host, projectDir })?.entry;
    if (request.portable && launched && !isHttp(launched)) {
      const env = { ...launched.env, ...valuesOf(given) };
      return withShellPath({ ...launched, env, cwd: projectDir }, host);
    }
    const kept = action !== "add" && launched;
    if (!kept) return given;
    const cwd = !isHttp(kept) && kept.cwd && { cwd: resolve(projectDir, kept.cwd) };
    return withValues({ ...cwd, ...given }, { ...valuesOf(kept), ...valuesOf(given) });
  });
  return entries.filter(
    (one, index) => entries.findIndex((other) => sameData(one, other)) === index,
  );
}
