import { expect, test } from "vitest";
import { describeChecks } from "../../../../src/cli/views/doctor.ts";
import { sandbox } from "../../../support/sandbox.ts";

const box = sandbox();

test("legacy-only is said once", async () => {
  const cases = ["a", "b"].map((server) => ({
    summary: { server, state: "ok" },
    findings: [{ server, code: "legacy-only", severity: "warning", message: "Old." }],
  }));
  expect(describeChecks(cases, box.host)).toBe(
    "✓ a\n✓ b\n\nwarning legacy-only (a, b): Old.\n0 errors, 2 warnings.",
  );
});
