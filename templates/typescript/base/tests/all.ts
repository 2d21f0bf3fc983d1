// Runs every *.test.ts below this folder. Node 20's runner cannot find TypeScript tests itself.
import { readdirSync } from "node:fs";

// Keeps .env from the modules that tests import.
process.env.MCP_SKIP_ENV_FILE ??= "1";

for (const file of readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" }).sort()) {
  if (file.endsWith(".test.ts")) await import(`./${file.replaceAll("\\", "/")}`);
}
