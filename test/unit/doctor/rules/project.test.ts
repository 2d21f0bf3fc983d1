import { expect, test } from "vitest";
import { notInstalled } from "../../../../src/doctor/rules/project.ts";
import { openProject } from "../../../../src/project/open.ts";
import { sandbox } from "../../../support/sandbox.ts";

const box = sandbox();

test("an installed project that is not built is told to build", () => {
  box.write("tutorial/package.json", '{"bin": "build/index.js", "scripts": {"build": "tsc"}}');
  const { fix } = notInstalled(openProject("tutorial", box.host), box.host);
  expect(fix).toMatch(/^Run npm run build in /);
});
