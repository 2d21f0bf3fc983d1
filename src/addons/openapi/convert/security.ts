// Security schemes -> the credentials that a server can hold, and which of them a call needs.

import type { Fields } from "../../../util/json.ts";
import { fieldsOf, itemsOf, type OpenapiDocument, textOf } from "../read/document.ts";
import { UnusableError } from "../read/limits.ts";
import type { Operation } from "../read/operations.ts";
import { upgradeScheme } from "./swagger.ts";

export type Credential = { id: string } & (
  | { kind: "bearer" | "basic" }
  | { kind: "apiKey"; in: string; name: string }
  | { kind: "clientCredentials"; tokenUrl: string }
);

export interface Access {
  /** Alternatives, each a list of credentials to send together. An empty one needs none. */
  auth: Credential[][];
  scopes: string[];
}

export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const MOST_ALTERNATIVES = 16;

/** For a document that does not say how to log in, as GitHub's does not. */
const UNDECLARED_TOKEN: Credential = { id: "token", kind: "bearer" };
/** For a document that has `Authorization` as a parameter, which a model must not be asked for. */
const AUTHORIZATION: Credential = {
  id: "authorization",
  kind: "apiKey",
  in: "header",
  name: "Authorization",
};

export class Security {
  readonly #document: OpenapiDocument;
  readonly #schemes = new Map<string, Credential[]>();
  readonly #isStated: boolean;

  constructor(document: OpenapiDocument, operations: Operation[]) {
    const { root } = document;
    this.#document = document;
    this.#isStated =
      itemsOf(root.security).length > 0 ||
      operations.some(({ fields }) => itemsOf(fields.security).length > 0);
    const follow = (value: unknown) => {
      try {
        return document.follow(value);
      } catch (error) {
        if (error instanceof UnusableError) return {};
        throw error;
      }
    };
    const schemes = root.securityDefinitions ?? follow(root.components).securitySchemes;
    for (const [name, scheme] of Object.entries(follow(schemes))) {
      this.#schemes.set(name, credentialsOf(name, upgradeScheme(follow(scheme))));
    }
  }

  get tokenUrls(): string[] {
    const all = [...this.#schemes.values()].flat();
    return all.flatMap((one) => (one.kind === "clientCredentials" ? one.tokenUrl : []));
  }

  /** The credential that a parameter stands for, if it does. */
  standingFor(parameter: Fields): Credential | undefined {
    const [place, name] = [parameter.in, parameter.name].map((part) =>
      textOf(part).trim().toLowerCase(),
    );
    return [...[...this.#schemes.values()].flat(), AUTHORIZATION].find(
      (one) => one.kind === "apiKey" && one.in === place && one.name.toLowerCase() === name,
    );
  }

  /** `parameters` are those of the operation that stand for credentials. */
  accessTo({ fields }: Operation, parameters: Fields[]): Access {
    const requirements = itemsOf(fields.security ?? this.#document.root.security).map(fieldsOf);
    let auth = this.#alternatives(requirements, parameters.length > 0);
    for (const parameter of parameters) {
      const key = this.standingFor(parameter) as Credential;
      const isCovered = (one: Credential) =>
        one === key || (key === AUTHORIZATION && one.kind !== "apiKey");
      if (auth.flat().some(isCovered)) continue;
      const withKey = auth.map((way) => [...way, key]);
      auth = parameter.required === true ? withKey : [...withKey, ...auth];
    }
    const distinct = new Map(auth.map((way) => [way.map(({ id }) => id).join("\n"), way]));
    const machine = auth.flat().find(({ kind }) => kind === "clientCredentials");
    const scopes = requirements.find((one) => machine && machine.id in one)?.[machine?.id ?? ""];
    return {
      // The first that is set is used, so going without comes last.
      auth: [...distinct.values()].sort((a, b) => Number(!a.length) - Number(!b.length)),
      scopes: itemsOf(scopes).map(textOf),
    };
  }

  /** The ways to log in. Where the document states none, each declared scheme is an optional one. */
  #alternatives(requirements: Fields[], hasCredentialParameter: boolean): Credential[][] {
    const auth = requirements.flatMap((requirement) => this.#waysToMeet(requirement));
    const names = [...new Set(requirements.flatMap(Object.keys))];
    if (auth.length === 0 && names.length > 0 && names.every((name) => this.#schemes.has(name))) {
      throw new UnusableError(`needs a kind of login that is not supported (${names.join(", ")})`);
    }
    if (auth.length === 0 && (names.length > 0 || !this.#isStated)) {
      const declared = [...this.#schemes.values()].flat();
      const guess = hasCredentialParameter ? [] : [UNDECLARED_TOKEN];
      return [...(declared.length > 0 ? declared : guess).map((one) => [one]), []];
    }
    return auth.length > 0 ? auth : [[]];
  }

  #waysToMeet(requirement: Fields): Credential[][] {
    return Object.keys(requirement).reduce<Credential[][]>(
      (ways, name) =>
        ways
          .flatMap((way) => (this.#schemes.get(name) ?? []).map((one) => [...way, one]))
          .slice(0, MOST_ALTERNATIVES),
      [[]],
    );
  }
}

/** Each is a way to satisfy the scheme. There is none for such as digest or mutual TLS. */
function credentialsOf(id: string, scheme: Fields): Credential[] {
  const type = textOf(scheme.type).toLowerCase();
  if (type === "apikey") {
    const [place, name] = [textOf(scheme.in).toLowerCase(), textOf(scheme.name).trim()];
    const isValid =
      place === "query" ? name : /^(header|cookie)$/.test(place) && HEADER_NAME.test(name);
    return isValid ? [{ id, kind: "apiKey", in: place, name }] : [];
  }
  if (type === "http") {
    const kind = textOf(scheme.scheme).toLowerCase();
    if (kind === "basic" || kind === "bearer") return [{ id, kind }];
    // Any other fixed value of the header can be given whole.
    return /^(digest|negotiate|ntlm)$/.test(kind) ? [] : [{ ...AUTHORIZATION, id }];
  }
  return type === "oauth2" || type === "openidconnect" ? oauthCredentials(id, scheme) : [];
}

function oauthCredentials(id: string, scheme: Fields): Credential[] {
  // The flows that need a browser are for the person to complete: they give us the token.
  const { clientCredentials, ...otherFlows } = fieldsOf(scheme.flows);
  const tokenUrl = textOf(fieldsOf(clientCredentials).tokenUrl).trim();
  if (!tokenUrl) return [{ id, kind: "bearer" }];
  const machine: Credential = { id, kind: "clientCredentials", tokenUrl };
  return Object.keys(otherFlows).length > 0
    ? [{ id: `${id} token`, kind: "bearer" }, machine]
    : [machine];
}
