import { isInProject, selectedLocations } from "../../../clients/locations.ts";
import { TOKEN_NAME } from "../../../project/http-access.ts";
import { openGenerated } from "../../../project/open.ts";
import type { ServerEntry } from "../../../server/entry.ts";
import { hasAuthorization, withOwnToken } from "../../../targets/own-server.ts";
import { CliError } from "../../../util/errors.ts";
import { isWithin } from "../../../util/files.ts";
import { shownPath } from "../../../util/text.ts";
import type { CliContext } from "../../command.ts";
import type { RegistrationRequest } from "../../registration-request.ts";

/** For `install`. No client reads the project's .env, so the entry itself must hold the token. */
export async function entryToRegister(
  context: CliContext,
  request: RegistrationRequest,
): Promise<ServerEntry> {
  const { host } = context;
  if (hasAuthorization(request.references ?? {})) return request.entry;
  const entry = await withOwnToken(context, request.entry);
  if (!entry) return request.entry;

  const roots = { host, projectDir: request.projectDir };
  const { dir } = openGenerated(".", host);
  const shared = selectedLocations(request, roots)
    .flat()
    .find((location) => isInProject(location, roots) || isWithin(location.path, dir));
  if (!shared) return entry;
  throw new CliError(
    "secret-in-project",
    `This server needs its token, and ${shownPath(shared.path, host)} may be committed.`,
    {
      hint: `Register it for yourself with --scope user. Or set ${TOKEN_NAME} here and where the client starts, and pass --token-env ${TOKEN_NAME}.`,
    },
  );
}
