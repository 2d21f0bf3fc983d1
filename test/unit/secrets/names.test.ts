import { expect, test } from "vitest";
import { secretsIn } from "../../../src/secrets/patterns.ts";

test("a switch is no secret, even if its name holds a secret's word", () => {
  const switches = { COREPACK_ENABLE_AUTO_PIN: "0", USE_TOKEN: "yes", APP_SKIP_PASSWORD: "1" };
  expect(secretsIn(switches)).toEqual([]);
  expect(secretsIn({ SIM_PIN: "0", APP_USE_TOKEN: "hunter2" })).toEqual(["0", "hunter2"]);
});
