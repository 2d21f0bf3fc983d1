import type { AddFlags } from "./add.ts";
import type { Define } from "./command.ts";

export const define: Define = (add, act) => {
  add
    .command("docker")
    .description("a Dockerfile for a small, non-root image of the HTTP server")
    .action(
      act(async (context, flags: AddFlags) => {
        const { grow } = await import("./grow.ts");
        const { addDocker } = await import("../generate/docker.ts");
        const { withNewToken } = await import("./http-token.ts");
        const generate = withNewToken(context, (target) => addDocker(target, context));
        return grow(context, flags, generate);
      }),
    );
};
