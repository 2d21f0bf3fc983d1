// Sign-ins on disk: one private file for each server.

import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { backupFolder, digestOf } from "../config/backups.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER, replaceFile } from "../util/atomic-write.ts";
import { CliError, causeOf, systemCodeOf } from "../util/errors.ts";
import { readText } from "../util/files.ts";
import type { Host, Runtime } from "../util/host.ts";
import { isFields, own } from "../util/json.ts";
import { withLock } from "../util/lock.ts";
import { makeFolders } from "../util/owner.ts";
import { NAME } from "../util/self.ts";
import { canonicalUrl } from "./addresses.ts";

/** docs/login.md describes this format. Every later release must read it. */
const FORMAT_VERSION = 1;

/** What can be sent in an Authorization header. */
export const TOKEN_TEXT = /^[!-~]+$/;

export interface OAuthClient {
  id: string;
  secret?: string;
  /** How it authenticates at the token endpoint, such as `none`. */
  authMethod: string;
  /** Whether the person gave the id, which the next sign-in then uses too. */
  preregistered: boolean;
  /** The callback's port, if the person chose it. */
  port?: number;
}

export interface Tokens {
  access: string;
  refresh?: string;
  /** When the access token expires, in ISO 8601. */
  expiresAt?: string;
  scope?: string;
}

export interface Login {
  url: string;
  /** What the tokens were issued for, where the server's metadata names that. */
  resource?: string;
  issuer: string;
  tokenEndpoint: string;
  revocationEndpoint?: string;
  client: OAuthClient;
  /** Absent once the authorization server has ended the sign-in. */
  tokens?: Tokens;
}

export function loginFile(host: Host, url: string): string {
  return join(dirname(backupFolder(host)), "logins", `${digestOf(canonicalUrl(url))}.json`);
}

export const hasLogin = (host: Host, url: string) => existsSync(loginFile(host, url));

export function secretsOfLogin({ client, tokens }: Login): string[] {
  return [client.secret, tokens?.access, tokens?.refresh].flatMap((secret) => secret || []);
}

export function readLogin(host: Host, url: string): Login | undefined {
  const path = loginFile(host, url);
  let data: unknown;
  try {
    data = JSON.parse(readText(path));
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT") return undefined;
    // The parser's message is left out, since it quotes the file.
    if (!(error instanceof SyntaxError)) {
      throw new CliError(
        "login-damaged",
        `The sign-in in ${path} cannot be read: ${causeOf(error)}.`,
      );
    }
  }
  const version = own(data, "version");
  if (typeof version === "number" && version > FORMAT_VERSION) {
    throw new CliError("login-too-new", `A newer ${NAME} stored the sign-in in ${path}.`, {
      hint: `Update ${NAME}, or remove the sign-in with the logout command.`,
    });
  }
  if (version === FORMAT_VERSION && isLogin(data) && data.url === canonicalUrl(url)) return data;
  throw new CliError("login-damaged", `The sign-in in ${path} is damaged.`);
}

const isText = (value: unknown): value is string => typeof value === "string";
const isAddress = (value: unknown) => isText(value) && URL.canParse(value);
const absentOr = (value: unknown, test: (value: unknown) => boolean) =>
  value === undefined || test(value);

function isLogin(data: unknown): data is Login {
  if (!isFields(data) || !isFields(data.client)) return false;
  const { client } = data;
  return (
    [data.url, data.issuer, data.tokenEndpoint].every(isAddress) &&
    [data.resource, data.revocationEndpoint].every((value) => absentOr(value, isAddress)) &&
    [client.id, client.authMethod].every(isText) &&
    absentOr(client.secret, isText) &&
    absentOr(client.port, Number.isInteger) &&
    absentOr(data.tokens, isTokens)
  );
}

function isTokens(data: unknown): boolean {
  if (!isFields(data) || !isText(data.access) || !TOKEN_TEXT.test(data.access)) return false;
  return [data.refresh, data.expiresAt, data.scope].every((value) => absentOr(value, isText));
}

/** Runs `work` while no other run changes this server's sign-in. */
export function withLoginLock<Result>(
  { host, signal }: Runtime,
  url: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const path = loginFile(host, url);
  makeFolders(dirname(path), PRIVATE_FOLDER);
  return withLock(path, signal, work);
}

/** Call this and `removeLogin` only under the lock. */
export function writeLogin(host: Host, login: Login): void {
  const text = JSON.stringify({ version: FORMAT_VERSION, ...login }, null, 2);
  replaceFile(loginFile(host, login.url), `${text}\n`, PRIVATE_FILE);
}

export function removeLogin(host: Host, url: string): void {
  rmSync(loginFile(host, url), { force: true });
}
