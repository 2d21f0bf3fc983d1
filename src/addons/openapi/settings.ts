// The settings that an API needs. Their names begin with the server's, never with words of the
// document's choosing, which could name a secret in the person's shell and have it sent away.
import type { Setting } from "../../project/settings.ts";
import { wordsOf } from "../../util/case.ts";
import type { Endpoint } from "./convert/endpoint.ts";
import { prose } from "./convert/prose.ts";
import type { Credential } from "./convert/security.ts";
import type { ApiRecord } from "./record.ts";

const SUFFIXES = {
  apiKey: ["API_KEY"],
  bearer: ["TOKEN"],
  basic: ["USERNAME", "PASSWORD"],
  clientCredentials: ["CLIENT_ID", "CLIENT_SECRET"],
};

export const TIMEOUT: Setting = {
  name: "API_TIMEOUT_SECONDS",
  description: "How long one call to an API may take, with its retries.",
  default: "30",
};

export interface NamedCredential {
  credential: Credential;
  /** What its settings' names begin with. */
  stem: string;
  secrets: string[];
  /** Whether some tool cannot do without it, unless another way to log in is set. */
  isNeeded: boolean;
}

export const constantCase = (text: string) =>
  wordsOf(text)
    .join("_")
    .toUpperCase()
    .replace(/^(?![A-Z])/, "API_");

export const secretNamesOf = (stem: string, { kind }: Credential) =>
  SUFFIXES[kind].map((end) => `${stem}_${end}`);

/** MCP_AUTH_TOKEN is what callers give this server over HTTP, and must never go to an API. */
const OWN_STEM = "MCP_AUTH";

/**
 * The credentials that these endpoints use. `earlier` has the stems that they were given before,
 * and `foreign` those of the project's other APIs.
 */
export function nameCredentials(
  endpoints: Endpoint[],
  prefix: string,
  earlier: ApiRecord["credentials"] = {},
  foreign: string[] = [],
): NamedCredential[] {
  const used = new Map(endpoints.flatMap(({ auth }) => auth.flat().map((one) => [one.id, one])));
  const needed = new Set(
    endpoints.flatMap(({ auth }) =>
      auth.at(-1)?.length ? (auth[0] ?? []).map(({ id }) => id) : [],
    ),
  );
  const stems = new Map(Object.entries(earlier).map(([id, { stem }]) => [id, stem]));

  const everyKind = (stem: string) =>
    Object.values(SUFFIXES)
      .flat()
      .map((end) => `${stem}_${end}`);
  const taken = new Set([...foreign, OWN_STEM].flatMap(everyKind));
  for (const [id, stem] of stems) {
    const credential = used.get(id);
    // The secret of a scheme that has gone must not pass to another.
    for (const name of credential ? secretNamesOf(stem, credential) : everyKind(stem))
      taken.add(name);
  }

  function freeStem(credential: Credential): string {
    const own = wordsOf(credential.id).filter((word) => !/^(api|key|token|auth)$/.test(word));
    const sharesKind = [...used.values()].some(
      (one) => one !== credential && one.kind === credential.kind,
    );
    const telling = [prefix, ...own.slice(0, 3)].join("_").toUpperCase();
    for (let count = sharesKind ? 1 : 0; ; count++) {
      const stem = [prefix, telling][count] ?? `${telling}_${count}`;
      if (!secretNamesOf(stem, credential).some((name) => taken.has(name))) return stem;
    }
  }

  return [...used.values()].map((credential) => {
    const stem = stems.get(credential.id) ?? freeStem(credential);
    const secrets = secretNamesOf(stem, credential);
    for (const name of secrets) taken.add(name);
    return { credential, stem, secrets, isNeeded: needed.has(credential.id) };
  });
}

export function settingsOf({ credential, stem, secrets, isNeeded }: NamedCredential): Setting[] {
  const descriptions =
    credential.kind === "apiKey"
      ? [
          `The API's key, sent as the ${credential.in === "query" ? "query parameter" : credential.in} ${prose(credential.name, 60)}.`,
        ]
      : {
          bearer: ["A token for the API, sent as Authorization: Bearer."],
          basic: ["The user's name, for basic authentication.", "That user's password."],
          clientCredentials: ["The OAuth client's id.", "The OAuth client's secret."],
        }[credential.kind];
  const settings: Setting[] = secrets.map((name, index) => ({
    name,
    description: `${isNeeded ? "" : "Optional. "}${descriptions[index]}`,
    secret: true,
    optional: !isNeeded,
  }));
  if (credential.kind !== "clientCredentials") return settings;
  const description = `Where OAuth tokens come from, if not ${prose(credential.tokenUrl, 200)}`;
  return [...settings, { name: `${stem}_TOKEN_URL`, description }];
}
