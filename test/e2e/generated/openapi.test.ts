import { wireSuite } from "../../support/openapi/wire.ts";

wireSuite("typescript");
