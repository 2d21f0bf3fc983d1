import { wireSuite } from "./wire.ts";

wireSuite("typescript");
