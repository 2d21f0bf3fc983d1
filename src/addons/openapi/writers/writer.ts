import type { ToolDescription } from "../../../schema/feature.ts";
import { optionsOf } from "../../../schema/json-schema.ts";
import { quote } from "../../../util/quote.ts";
import type { Argument, Endpoint } from "../convert/endpoint.ts";
import type { Credential } from "../convert/security.ts";
import { isUpload } from "../convert/shapes.ts";
import { secretNamesOf } from "../settings.ts";
import type { ExpectedRequest } from "./expected-request.ts";

interface ApiModule {
  urlSetting: string;
  defaultUrl: string | undefined;
  credentials: (Credential & { stem: string })[];
}

/** The code of one language. `module` is the file that the API's tools share, without its folder. */
export interface ApiWriter {
  moduleFile(name: string): string;
  module(api: ApiModule): string;
  tool(tool: ToolDescription, identifier: string, endpoint: Endpoint, api: string): string;
  test(name: string, endpoint: Endpoint, expected: ExpectedRequest): string;
}

export function describeTool(name: string, endpoint: Endpoint): ToolDescription {
  const { title, description, inputSchema, annotations } = endpoint;
  return { name, title, description, inputSchema, annotations };
}

/** The arguments that make a credential. `either` is the language's operator for a fallback. */
export function credentialArguments(
  credential: ApiModule["credentials"][number],
  either: string,
): string[] {
  const secrets = secretNamesOf(credential.stem, credential).map(quote);
  if (credential.kind === "apiKey")
    return [...secrets, quote(credential.in), quote(credential.name)];
  if (credential.kind !== "clientCredentials") return secrets;
  return [
    ...secrets,
    `settings.${credential.stem}_TOKEN_URL ${either} ${quote(credential.tokenUrl)}`,
  ];
}

export function holdsFiles({ schema }: Argument): boolean {
  return optionsOf(schema).some(
    (one) => isUpload(one) || optionsOf(one.items ?? {}).some(isUpload),
  );
}

/** The ways to log in as a call states them, or nothing where it needs none. */
export function authOf({ auth }: Endpoint): string[][] | undefined {
  return auth.flat().length > 0 ? auth.map((way) => way.map(({ id }) => id)) : undefined;
}

/** Only where the client would not choose it by itself. */
export function contentTypeOf({ body }: Endpoint): string | undefined {
  if (body?.kind === "json")
    return body.contentType === "application/json" ? undefined : body.contentType;
  return body?.kind === "raw" && body.contentType !== "application/octet-stream"
    ? body.contentType
    : undefined;
}

/** The parts of a call that hold named values, each with the code of its values. */
export function requestParts(endpoint: Endpoint, codeOf: (argument: Argument) => string) {
  const at = (place: Argument["in"], fixed: [string, string][] = []): [string, string][] => [
    ...fixed.map(([name, text]): [string, string] => [name, quote(text)]),
    ...endpoint.arguments
      .filter((one) => one.in === place)
      .map((one): [string, string] => [one.name, codeOf(one)]),
  ];
  const parts = {
    params: at("path"),
    query: at("query", endpoint.fixedQuery),
    headers: at("header", endpoint.accept ? [["Accept", endpoint.accept]] : []),
    cookies: at("cookie"),
  };
  return {
    named: Object.entries(parts).filter(([, entries]) => entries.length > 0),
    fields: at("field"),
    whole: at("body")[0]?.[1],
  };
}
