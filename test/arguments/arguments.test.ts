import { argumentsSuite } from "./suite.ts";

argumentsSuite("typescript");
