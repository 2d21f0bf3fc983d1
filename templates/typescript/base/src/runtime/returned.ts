import type { CallToolResult, InputRequiredResult } from "@modelcontextprotocol/server";

/** What a tool's `run` may return. */
export type Returned<Output> = Reply<Output> | PromiseLike<Reply<Output>>;
type Reply<Output> = Output | DeepReadonly<Answer<Output>> | InputRequiredResult;

/** With an output schema: its output, or a whole result that holds it. Without: any whole result. */
type Answer<Output> = [Output] extends [never]
  ? CallToolResult
  : Output | (CallToolResult & ({ structuredContent: Output } | { isError: true }));

/** What `run` returns is inferred as a constant, which keeps a literal such as "text" exact. */
type DeepReadonly<T> = T extends readonly unknown[]
  ? T[number][] extends T
    ? readonly DeepReadonly<T[number]>[]
    : ReadonlyFields<T>
  : T extends object
    ? ReadonlyFields<T>
    : T;
type ReadonlyFields<T> = { readonly [Key in keyof T]: DeepReadonly<T[Key]> };
