import type { Define } from "../util/context.ts";
import type { AddFlags } from "./add.ts";

export const define: Define = (add, act) => {
  add
    .command("docker")
    .description("a Dockerfile for a small, non-root image of the HTTP server")
    .action(
      act(async (context, flags: AddFlags) => {
        const { runAddon } = await import("../cli/workflow.ts");
        const { addDocker } = await import("../addons/docker.ts");
        const { withNewToken } = await import("./http-token.ts");
        const generate = withNewToken(context, (target) => addDocker(target, context));
        return runAddon(context, flags, generate);
      }),
    );
};
