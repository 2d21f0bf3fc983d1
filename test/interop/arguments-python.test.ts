import { argumentsSuite } from "../support/arguments/suite.ts";
import { uv, withPath } from "./support.ts";

argumentsSuite("python", async () => withPath(await uv()));
