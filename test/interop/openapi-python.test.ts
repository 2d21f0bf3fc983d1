import { wireSuite } from "../support/openapi/wire.ts";
import { uv, withPath } from "./support.ts";

wireSuite("python", async () => withPath(await uv()));
