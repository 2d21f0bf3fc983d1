// Stored sign-ins, for the commands that connect to a server.

import type { Authorizer, HttpRecord } from "../mcp/http-transport.ts";
import { hasAuthorization } from "../targets/own-server.ts";
import type { CliContext } from "./command.ts";

export type Logins = ReturnType<typeof loginsFor>;

export function loginsFor(context: CliContext) {
  /** The last connection to each URL. */
  const records = new Map<string, HttpRecord>();
  const offered = new Set<string>();

  /** An entry's own Authorization header wins, since its client would send that. */
  const authorizer: Authorizer = (entry, send, record) => {
    if (hasAuthorization(entry.headers)) return send;
    records.set(entry.url, record);
    const authorized = import("../oauth/authorizer.ts").then(({ storedTokenAuthorizer }) =>
      storedTokenAuthorizer(context, context.redactor)(entry, send, record),
    );
    return async (url, init) => (await authorized)(url, init);
  };

  /** In a terminal, offers a sign-in, once, where a server asked for one. Says if any was made. */
  async function offer(): Promise<boolean> {
    const { ask } = context.ui;
    let hasSignedIn = false;
    for (const [url, record] of records) {
      if (!ask || offered.has(url) || record.status !== 401 || record.loginError) continue;
      offered.add(url);
      const { offerSignIn } = await import("./commands/login/offered.ts");
      if (await offerSignIn(context, ask, url, record)) hasSignedIn = true;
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
