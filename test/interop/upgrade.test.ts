import { describe } from "vitest";
import { upgradeSuite } from "../support/suites/upgrade.ts";
import { uv, withPath } from "./support.ts";

describe("TypeScript", () => upgradeSuite("typescript"));
describe("Python", () => upgradeSuite("python", async () => withPath(await uv())));
