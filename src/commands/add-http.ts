import { Option } from "commander";
import type { Generate } from "../generate/addition.ts";
import type { Define } from "../util/context.ts";
import { listOf, oneOf } from "../util/options.ts";
import type { AddFlags } from "./add.ts";
import type { Extra } from "./create-extras.ts";

export const define: Define = (add, act) => {
  add
    .command("http")
    .description("the same server over Streamable HTTP, with a bearer token or OAuth")
    .action(
      act(async (context, flags: AddFlags) => {
        const { runAddon } = await import("../cli/workflow.ts");
        const { addHttp } = await import("../addons/http.ts");
        const { withNewToken } = await import("./http-token.ts");
        return runAddon(context, flags, withNewToken(context, addHttp));
      }),
    );
};

export const withExtra: Extra<{ with?: string[] }> = {
  flags: () => [
    new Option("--with <list>", "also add http, or docker (which brings http)").argParser(
      listOf(oneOf("--with", ["http", "docker"])),
    ),
  ],
  async settle(context, { with: parts = [] }) {
    if (parts.length === 0) return undefined;
    const { addHttp } = await import("../addons/http.ts");
    const { addDocker } = await import("../addons/docker.ts");
    const { withNewToken } = await import("./http-token.ts");
    const hasDocker = parts.includes("docker");
    const generate: Generate = hasDocker ? (target) => addDocker(target, context) : addHttp;
    return {
      words: ["--with", hasDocker ? "http,docker" : "http"],
      generate: withNewToken(context, generate),
    };
  },
};
