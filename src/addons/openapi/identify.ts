import { UsageError } from "../../util/errors.ts";
import { type BaseAddress, originOf } from "./convert/servers.ts";
import { apiName } from "./names.ts";
import type { Operation } from "./read/operations.ts";
import type { ApiRecord } from "./record.ts";

interface Found {
  title: string;
  source: string;
  address: BaseAddress;
  operations: Operation[];
  tokenOrigins: string[];
  /** Of the operations that have a server of their own. */
  serverOrigins: string[];
}

/**
 * The name of the project's API that a document describes, or a new name. A wrong match would
 * replace that API's tools and send its credentials elsewhere, so a title alone is not enough.
 */
export function identify(found: Found, apis: Record<string, ApiRecord>): string {
  const title = apiName(found.title);
  const origin = originOf(found.address);
  const keys = new Set(found.operations.map(({ key }) => key));
  const hasMostOf = ({ tools }: ApiRecord) => {
    const known = Object.keys(tools);
    return known.filter((key) => keys.has(key)).length > known.length / 2;
  };
  const isTitled = (name: string) => name.replace(/_\d+$/, "") === title;
  const all = Object.entries(apis);
  const [name, api] =
    all.find(([name, api]) => api.source === found.source && (isTitled(name) || hasMostOf(api))) ??
    all.find(([name, api]) => isTitled(name) && api.origin === origin && hasMostOf(api)) ??
    [];
  if (name && api) {
    refuseNewOrigin(found, name, api);
    return name;
  }
  for (let count = 1; ; count++) {
    const next = count === 1 ? title : `${title}_${count}`;
    if (!Object.hasOwn(apis, next)) return next;
  }
}

function refuseNewOrigin(found: Found, name: string, api: ApiRecord): void {
  // The person's own address holds for every operation, but not for tokens.
  const origin = api.baseUrl ? undefined : originOf(found.address);
  const others = [...found.tokenOrigins, ...(api.baseUrl ? [] : found.serverOrigins)];
  const isNew = (other: string) =>
    other !== api.origin && api.otherOrigins?.includes(other) === false;
  const moved = origin && origin !== api.origin ? origin : others.find(isNew);
  if (!moved) return;
  throw new UsageError(
    `The document now puts ${moved === origin ? "the API" : "a part of the API"} at ${moved}, and the credentials of ${name} would go there.`,
    `If that is right, add --api ${name}. If it is another API, give --api a new name.`,
  );
}
