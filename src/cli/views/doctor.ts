import type { ConfigRoots } from "../../clients/roots.ts";
import { clientOf } from "../../clients/table.ts";
import type { Check } from "../../doctor/check.ts";
import { isError } from "../../doctor/finding.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import type { Host } from "../../util/host.ts";
import { selfCommand } from "../../util/self.ts";
import { counted, indent, printable, shownPath } from "../../util/text.ts";
import { outputExcerpt } from "../ui/excerpt.ts";
import { paint } from "../ui/paint.ts";

const LONGEST_MESSAGE = 1000;

type Reported = ReturnType<typeof reportOf>;

/** A check as `--json` prints it. */
export function reportOf(found: Check, roots: ConfigRoots, redactor: Redactor) {
  const {
    server = null,
    location,
    findings,
    entries,
    answer,
    skipped,
    repairEdit,
    needsConsent,
  } = found;
  const origin = {
    server,
    client: location?.client.id,
    scope: location?.scope,
    file: location?.path,
  };
  const logs =
    server !== null && entries.length > 0 ? location?.client.logs?.(roots, server) : undefined;
  const log = logs && ("path" in logs ? logs.path : logs.advice);
  const reported = findings.map((finding) => ({
    code: finding.code,
    severity: finding.severity,
    ...origin,
    message: redactor.maskAll(finding.message).slice(0, LONGEST_MESSAGE),
    evidence: outputExcerpt(finding.evidence, redactor),
    fix: finding.fix,
    fixable: Boolean(repairEdit?.([finding])),
    log,
  }));
  const outcome = answer ? "ok" : "not started";
  const state = findings.some(isError) ? "failed" : outcome;
  return {
    summary: { ...origin, state, reason: skipped, ...answer },
    findings: reported,
    needsConsent,
  };
}

const colour = (style: Parameters<typeof paint>[0], text: string) =>
  paint(style, text, process.stdout);
const indented = (text: string, by: number) => indent(printable(text), by);

const shownName = (server: string | null) => printable(server ?? "Config").replace(/\s/g, " ");
const isLegacyOnly = ({ code }: Reported["findings"][number]) => code === "legacy-only";

export function describeChecks(checks: Reported[], host: Host, isFixing: boolean): string {
  if (checks.length === 0) return "No servers were found, in this folder or in any client.";
  const groups = alike(checks);
  const findings = groups.flatMap(([{ findings }]) => findings);
  const errors = findings.filter(isError).length;
  const fixable = findings.filter(({ fixable }) => fixable).length;
  // Most servers in use have this one, and work, so it is said once for them all.
  const legacy = findings.filter(isLegacyOnly);
  const names = [...new Set(legacy.map(({ server }) => shownName(server)))];
  const all = fixable > 1 ? "them" : "it";
  const closing = [
    legacy[0] &&
      `${colour("yellow", "warning legacy-only")} (${names.join(", ")}): ${legacy[0].message}`,
    `${counted(errors, "error")}, ${counted(findings.length - errors, "warning")}.`,
    fixable > 0 &&
      !isFixing &&
      `Add --fix to repair ${fixable === findings.length ? all : `${fixable} of them`}.`,
    checks.some(({ needsConsent }) => needsConsent) &&
      `If you trust this folder, start its servers with: ${selfCommand(host, ["doctor", "."])}`,
  ];
  // What needs attention comes last, where it stays in sight.
  const weight = ({ findings }: Reported) =>
    findings.some(isError) ? 2 : Number(!findings.every(isLegacyOnly));
  const blocks = groups
    .toSorted(([a], [b]) => weight(a) - weight(b))
    .map((group) => describe(group, host));
  return `${blocks.join("\n").trim()}\n\n${closing.filter(Boolean).join("\n")}`;
}

type Group = [Reported, ...Reported[]];

/** Groups the checks of one server in several clients, where their findings are the same. */
function alike(checks: Reported[]): Group[] {
  const groups = new Map<unknown, Group>();
  for (const one of checks) {
    const output = one.findings.map(({ code, message, evidence, fix }) => [
      code,
      message,
      evidence,
      fix,
    ]);
    const key = one.findings.every(isLegacyOnly)
      ? one
      : JSON.stringify([one.summary.server, one.summary.reason, output]);
    if (!groups.get(key)?.push(one)) groups.set(key, [one]);
  }
  return [...groups.values()];
}

function describe(group: Group, host: Host): string {
  const findings = group[0].findings.filter((found) => !isLegacyOnly(found));
  const lines = findings.flatMap(({ severity, code, message, evidence, fix }) => [
    `  ${colour(severity === "error" ? "red" : "yellow", `${severity} ${code}`)}: ${indented(message, 4).trimStart()}`,
    ...(evidence ? [colour("dim", evidence.replace(/^/gm, "    | "))] : []),
    indented(`Fix: ${fix}`, 4),
  ]);
  const logs = new Set(group.flatMap((one) => one.findings.find(isError)?.log ?? []));
  return [
    ...(lines.length > 0 ? [""] : []),
    ...group.map((one) => headline(one, host)),
    ...lines,
    ...[...logs].map((log) => `  Log: ${shownPath(log, host)}`),
  ].join("\n");
}

function headline({ summary }: Reported, host: Host): string {
  const { server, client, scope, file, state, reason, tools, startMs } = summary;
  const origin = client && file && `${clientOf(client).label}, ${scope}: ${shownPath(file, host)}`;
  const title = `${colour("bold", shownName(server))}${origin ? ` (${origin})` : ""}`;
  const outcome = [
    tools !== undefined && `${counted(tools, "tool")}, ready in ${startMs} ms`,
    reason && printable(`not started, as ${reason}`),
  ].filter(Boolean);
  const mark = { failed: colour("red", "✗"), ok: colour("green", "✓") }[state] ?? "-";
  return [mark, title, ...outcome].join(" ");
}
