import { readTemplate } from "../../draft/templates.ts";
import type { Project } from "../language.ts";

/** The HTTP server imports these, and a project from version 0.1.0 has none of them. */
const LIFECYCLE_FILES = ["src/lifecycle.ts", "src/runtime/process.ts", "src/runtime/proxy.ts"];

export function addLifecycle({ draft }: Project): void {
  for (const path of LIFECYCLE_FILES)
    if (draft.read(path) === undefined) draft.create(path, readTemplate(`typescript/base/${path}`));
}
