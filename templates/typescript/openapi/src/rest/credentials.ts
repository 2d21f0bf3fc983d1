import { ToolError } from "../errors.ts";
import { requireSetting, settings } from "../settings.ts";
import { joinPairs, pairs, percentEncode } from "./encode.ts";

export type SettingName = keyof typeof settings;

/** What is sent, and the texts that must never come back in a result. */
export interface Proof {
  in: "header" | "query" | "cookie";
  name: string;
  value: string;
  secrets: string[];
}

interface Occasion {
  baseUrl: string;
  scopes: string[];
  signal: AbortSignal;
}

export interface Credential {
  /** The setting that must have a value. */
  needs: SettingName;
  prove(occasion: Occasion): Proof | Promise<Proof>;
  /** Drops tokens that the API has turned down. */
  forget?(): void;
}

const required = (name: SettingName) => String(requireSetting(name)).trim();

const authorization = (value: string, secrets: string[]): Proof => ({
  in: "header",
  name: "Authorization",
  value,
  secrets,
});

export function apiKey(needs: SettingName, place: Proof["in"], name: string): Credential {
  return {
    needs,
    prove() {
      const value = required(needs);
      return { in: place, name, value, secrets: [value, value.replace(/^\w+ /, "")] };
    },
  };
}

export function bearer(needs: SettingName): Credential {
  return {
    needs,
    prove() {
      const token = required(needs).replace(/^Bearer /i, "");
      return authorization(`Bearer ${token}`, [token]);
    },
  };
}

export function basic(needs: SettingName, passwordSetting: SettingName): Credential {
  return {
    needs,
    prove: () => basicProof(required(needs), String(settings[passwordSetting] ?? "")),
  };
}

function basicProof(user: string, password: string): Proof {
  const encoded = Buffer.from(`${user}:${password}`).toString("base64");
  // Some APIs take their key as the user's name. A name such as "admin" is left in results.
  const isKey = !password || user.length >= 16;
  return authorization(`Basic ${encoded}`, [encoded, password, isKey ? user : ""]);
}

/** OAuth 2's client credentials grant. A token is kept until shortly before it expires. */
export function clientCredentials(
  needs: SettingName,
  secretSetting: SettingName,
  tokenUrl: string,
): Credential {
  const tokens = new Map<string, { proof: Proof; expires: number }>();
  return {
    needs,
    forget: () => tokens.clear(),
    async prove({ baseUrl, scopes, signal }) {
      const scope = scopes.join(" ");
      const kept = tokens.get(scope);
      if (kept && kept.expires > Date.now()) return kept.proof;

      const [id, secret] = [required(needs), required(secretSetting)];
      const login = basicProof(percentEncode(id), percentEncode(secret));
      const ask = (headers: object, fields: object) =>
        fetch(new URL(tokenUrl, `${baseUrl}/`), {
          method: "POST",
          headers: {
            "Content-Type": "application/x-www-form-urlencoded",
            Accept: "application/json",
            ...headers,
          },
          body: joinPairs(
            pairs({ grant_type: "client_credentials", scope: scope || null, ...fields }),
            "&",
          ),
          redirect: "manual",
          signal,
        });
      let response = await ask({ Authorization: login.value }, {});
      // Some servers read the client's credentials only from the body.
      if (response.status === 400 || response.status === 401) {
        await response.body?.cancel();
        response = await ask({}, { client_id: id, client_secret: secret });
      }
      const {
        access_token: token,
        expires_in,
        error,
      } = Object(await response.json().catch(() => ({})));
      if (!response.ok || typeof token !== "string") {
        const code = /^[a-z_]+$/.test(error ?? "") ? ` (${error})` : "";
        throw new ToolError(
          `The token request was answered with status ${response.status}${code}. Check ${needs} and ${secretSetting}.`,
        );
      }
      const proof = authorization(`Bearer ${token}`, [token, secret, ...login.secrets]);
      tokens.set(scope, {
        proof,
        expires: Date.now() + ((Number(expires_in) || 3600) - 30) * 1000,
      });
      return proof;
    },
  };
}
