// What the server's instructions say about an API.

import type { ApiSummary } from "../../../project/instructions.ts";
import { fieldsOf, type OpenapiDocument } from "../read/document.ts";
import type { Operation } from "../read/operations.ts";
import { prose } from "./prose.ts";

/** The last part of a path that is no parameter, such as `orders` in `/v1/orders/{id}`. */
const resourceOf = (path: string) => path.split("/").findLast((part) => /^[^{]+$/.test(part)) ?? [];

export function summarizeApi(
  { root }: OpenapiDocument,
  name: string,
  chosen: Operation[],
): ApiSummary {
  const info = fieldsOf(root.info);
  const verb = chosen.every(({ readOnly }) => readOnly) ? "Reads" : "Reads and changes";
  const topics = new Set(chosen.flatMap(({ tags, path }) => tags[0] ?? resourceOf(path)));
  const subject = [prose(info.title, 60) || name, prose([...topics].join(", "), 120)];
  return {
    headline: `${verb} data in ${subject.filter(Boolean).join(": ")}`.replace(/\.?$/, "."),
    details: prose(info.summary ?? info.description, 400),
  };
}
