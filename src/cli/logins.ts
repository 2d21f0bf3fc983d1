// Stored sign-ins, for the commands that connect to a server.

import type { Authorizer, HttpRecord } from "../mcp/http-transport.ts";
import { storedTokenAuthorizer } from "../oauth/authorizer.ts";
import { maskedWords } from "../secrets/masked-words.ts";
import { offersOAuth } from "../targets/login.ts";
import { hasAuthorization } from "../targets/own-server.ts";
import { printable } from "../util/text.ts";
import type { CliContext } from "./command.ts";

export type Logins = ReturnType<typeof loginsFor>;

export function loginsFor(context: CliContext) {
  const stored = storedTokenAuthorizer(context, context.redactor);
  /** The last connection to each URL. */
  const records = new Map<string, HttpRecord>();
  const offered = new Set<string>();

  /** An entry's own Authorization header wins, since its client would send that. */
  const authorizer: Authorizer = (entry, send, record) => {
    if (hasAuthorization(entry.headers)) return send;
    records.set(entry.url, record);
    return stored(entry, send, record);
  };

  /** In a terminal, offers a sign-in, once, where a server asked for one. Says if any was made. */
  async function offer(): Promise<boolean> {
    const { ask } = context.ui;
    let hasSignedIn = false;
    for (const [url, record] of records) {
      if (!ask || offered.has(url) || !needsSignIn(record)) continue;
      offered.add(url);
      const shown = printable(maskedWords([url]).join(""));
      if (!(await ask.confirm(`${shown} needs a sign-in. Sign in now?`, true))) continue;
      const { trySignIn } = await import("./commands/login/offered.ts");
      if (await trySignIn(context, url, record.challenge)) hasSignedIn = true;
    }
    return hasSignedIn;
  }

  return {
    authorizer,
    offer,
    recordOf: (url: string) => records.get(url),

    /** Runs `connect`, and once more if that leads to a sign-in. */
    async offering<Result>(connect: () => Promise<Result>): Promise<Result> {
      const first = connect();
      await first.catch(() => context.signal.throwIfAborted());
      return (await offer()) ? connect() : first;
    },
  };
}

function needsSignIn(record: HttpRecord): boolean {
  if (record.status !== 401 || record.loginError) return false;
  return offersOAuth(record) || record.login !== undefined;
}
