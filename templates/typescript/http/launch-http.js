// Starts the server over HTTP.
import { load } from "./launcher.js";

await load("src/http/main.ts", "dist/http.js");
