import { requireTool } from "../install-step.ts";
import type { Language } from "../language.ts";
import { pythonCiSetup } from "./ci.ts";
import { pythonCommands, pythonProgram } from "./commands.ts";
import { addPythonDependency } from "./dependencies.ts";
import { pythonFeatures } from "./features.ts";
import { pythonImports } from "./imports.ts";
import { PYPROJECT, PYTHON_LAUNCHER, pyprojectData } from "./manifest.ts";
import { pythonTemplateValues } from "./new-project.ts";
import { defaultPythonManager, detectPythonProject, openPythonProject } from "./open.ts";
import { pythonPacker } from "./pack.ts";
import { pythonPlumbing } from "./plumbing.ts";
import { portablePythonCommand } from "./portable.ts";
import { pythonSettings } from "./settings.ts";
import { findPython, venvProgram } from "./venv.ts";
import { findUvWorkspace, generatedVenv, uvWorkspaceDependencies } from "./workspace.ts";

const HTTP_LAUNCHER = "src/launch_http.py";

/** An import of the MCP SDK or FastMCP, or a requirement for one. */
const USES_MCP = /(^|["']|(from|import) )(fast)?mcp(?=[[<>=~."']|\s*$| [<>=~i])/m;

export const python: Language = {
  id: "python",
  label: "Python",
  aliases: ["py"],
  extension: ".py",
  manifest: PYPROJECT,
  launcher: PYTHON_LAUNCHER,

  detect: detectPythonProject,
  scriptPattern: /\.py$/i,
  rootMarkers: [PYPROJECT, "requirements.txt", ".venv", "venv"],
  serverSigns: {
    [PYPROJECT]: USES_MCP,
    "requirements.txt": USES_MCP,
    "server.py": USES_MCP,
    "main.py": USES_MCP,
  },
  open: openPythonProject,
  findWorkspace: findUvWorkspace,
  workspaceDependencies: uvWorkspaceDependencies,

  packageManagers: ["uv", "pip"],
  defaultPackageManager: defaultPythonManager,
  async requirePackageManager(name, runtime) {
    if (name === "pip") await findPython(runtime);
    else requireTool(name, runtime);
  },
  commands: pythonCommands,
  portableCommand: portablePythonCommand,
  formatter(dir, host) {
    const ruff = venvProgram(generatedVenv(dir), "ruff", host);
    return { file: ruff, command: ruff, args: ["format", "--no-cache"] };
  },

  templateValues: pythonTemplateValues,
  manifestData: pyprojectData,
  importsOf: pythonImports,

  features: pythonFeatures,
  settings: pythonSettings,
  http: {
    launcher: HTTP_LAUNCHER,
    main: "http/__main__.py",
    imports: { "server.py": ["load_features", "server"], "settings.py": ["settings"] },
    defines: (source, name) =>
      new RegExp(`^(def ${name}\\b|${name}\\s*[:=]|from .* import .*\\b${name}\\b)`, "m").test(
        source,
      ),
    caller: "The SDK's `get_access_token()`",
    startCommand: ({ packageManager, platform }) =>
      `${pythonProgram("python", packageManager, platform)} ${HTTP_LAUNCHER}`,
    loadCheck: ({ record }) => [
      "-c",
      `import sys; sys.path.insert(0, 'src'); import ${record?.package}.http.__main__; from ${record?.package}.server import load_features; load_features()`,
    ],
    addDependencies: (project) => addPythonDependency(project, "pyjwt"),
  },
  dockerValues: async ({ packageManager, workspace }) => ({
    isLocked: packageManager === "uv" && !workspace,
  }),
  ciSetup: pythonCiSetup,
  packer: pythonPacker,
  plumbing: pythonPlumbing,
};
