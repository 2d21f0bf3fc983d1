import type { Finding } from "./finding.ts";

/** Looks at one stage's input for one kind of problem. Each stage's rules are a list in `rules/`. */
export type Rule<Input, Found = Finding> = (input: Input) => Result<Found> | Promise<Result<Found>>;

type Result<Found> = Found | Found[] | false | undefined;

async function findingsOf<Input, Found>(rule: Rule<Input, Found>, input: Input): Promise<Found[]> {
  return [(await rule(input)) || []].flat() as Found[];
}

/** For a list whose rules are independent. */
export async function allFindings<Input, Found>(
  rules: Rule<Input, Found>[],
  input: Input,
): Promise<Found[]> {
  const findings: Found[] = [];
  for (const rule of rules) findings.push(...(await findingsOf(rule, input)));
  return findings;
}

/** For a list in which each rule supersedes those after it. */
export async function firstFinding<Input>(
  rules: Rule<Input>[],
  input: Input,
): Promise<Finding | undefined> {
  for (const rule of rules) {
    const [finding] = await findingsOf(rule, input);
    if (finding) return finding;
  }
  return undefined;
}
