import { argumentsSuite } from "../../support/arguments/suite.ts";

argumentsSuite("typescript");
