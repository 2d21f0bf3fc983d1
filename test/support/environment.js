import { join } from "node:path";

// An allow-list, so that no client variable (CLAUDE_CONFIG_DIR, CODEX_HOME, XDG_*) gets through.
const PASSED_ON =
  /^(path|pathext|systemroot|systemdrive|comspec|temp|tmp|tmpdir|lang|pyenv_root|(https?|no)_proxy|npm_config_(registry|cafile|nodedir)|node_extra_ca_certs|ssl_cert_(file|dir)|pip_(cert|index_url)|uv_(default_index|system_certs))$/i;

/** The variables for a process whose home is a scratch folder. Download caches go in `caches`. */
export function scratchEnvironment(home, caches) {
  const passedOn = Object.entries(process.env)
    .filter(([name]) => PASSED_ON.test(name))
    .map(([name, value]) => [/^path$/i.test(name) ? "PATH" : name, value]);
  return {
    ...Object.fromEntries(passedOn),
    HOME: home,
    USERPROFILE: home,
    ...(process.platform === "win32" && {
      APPDATA: join(home, "AppData", "Roaming"),
      LOCALAPPDATA: join(home, "AppData", "Local"),
    }),
    npm_config_cache: join(caches, "npm"),
    npm_config_update_notifier: "false",
    npm_config_audit: "false",
    npm_config_fund: "false",
    UV_CACHE_DIR: join(caches, "uv"),
    PIP_CACHE_DIR: join(caches, "pip"),
    DO_NOT_TRACK: "1",
    NO_COLOR: "1",
  };
}
