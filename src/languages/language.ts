// What a language must provide. `typescript/index.ts` is the one to copy.
import type { Draft } from "../draft/draft.ts";
import type { FeatureKind, FeatureSpec, ToolKind } from "../schema/feature.ts";
import type { StdioEntry } from "../server/entry.ts";
import type { Host, Runtime } from "../util/host.ts";
import type { BundleFiles } from "./published-files.ts";
import type { ProjectRecord } from "./record.ts";
import type { SettingsList } from "./settings-syntax.ts";
import type { Workspace } from "./workspace.ts";

export type LanguageId = "typescript" | "python";

export interface Language {
  /** Also the name of its folder in `templates/`. */
  id: LanguageId;
  label: string;
  /** Other words that `--language` takes for it. */
  aliases: string[];
  /** Of its source files, with the dot. */
  extension: string;
  manifest: string;
  /** The script that clients start, in a generated project. */
  launcher: string;

  /** How well a folder fits the language. Where several fit, the best match wins. */
  detect(dir: string): Match | undefined;
  /** Matches the path of a script in the language. */
  scriptPattern: RegExp;
  /** The files and folders that mark the root of a script's project. */
  rootMarkers: string[];
  /** For each file that can tell, what it holds if the project is an MCP server. */
  serverSigns: Record<string, RegExp>;
  /** Reads the project's manifest from the draft, and runs nothing. Use `openProject` instead. */
  open(draft: Draft, host: Host, options: OpenOptions): ProjectDetails;

  /** The workspace whose patterns cover a folder, which need not exist. */
  findWorkspace(dir: string): Workspace | undefined;
  /** The dependencies that cannot be installed from the project's folder alone. */
  workspaceDependencies(project: Project): string[];

  packageManagers: readonly string[];
  defaultPackageManager(host: Host): string;
  /** Throws unless the programs that an install needs are on this machine. */
  requirePackageManager(name: string, runtime: Runtime): Promise<void>;
  commands(packageManager: string, platform: NodeJS.Platform): ProjectCommands;
  /** How any machine starts this entry: a program on the PATH, and paths inside the project. */
  portableCommand(project: Project, entry: StdioEntry): Pick<StdioEntry, "command" | "args">;
  /** The project's own formatter: a file that shows it to be installed, and how to run it. */
  formatter(dir: string, host: Host): { file: string; command: string; args: string[] };

  /** Why its package registry cannot take a name, as a sentence. */
  nameProblem?(name: string): string | undefined;
  /** What its templates need for a new project, besides the answers. */
  templateValues(answers: ProjectAnswers): { package: string };
  /** Adds the files of a new project that are data, and so have no template. */
  addManifests?(draft: Draft, answers: ProjectAnswers): void;

  /** What a manifest says, without the differences that come of a package manager's rewriting it. */
  manifestData(text: string): unknown;
  /** The paths in the project that a source file's imports may stand for. */
  importsOf(project: Project, path: string): string[];

  features: FeatureWriter;
  settings: SettingsWriter;
  http: HttpSupport;
  /** What its Dockerfile template needs. */
  dockerValues?(project: Project, runtime: Runtime): Promise<object>;
  ciSetup(project: Project, runtime: Runtime): Promise<CiSetup>;
  packer: Packer;
  plumbing: PlumbingSupport;
}

/** What `upgrade` needs to know of a generated project. */
export interface PlumbingSupport {
  /** The text files that an install may rewrite. */
  lockFiles: string[];
  /** The interpreter's arguments that build or load the HTTP server, and do not start it. */
  httpBuild(project: Project): string[];
  /** The interpreter's arguments that check the project's types. */
  typeCheck(project: Project): string[];
  /** The tests' mock of an API, in `tests/`. */
  mockFile: string;
  /** Where the test runner has to be told of the mock. */
  registerMock?(draft: Draft): void;
}

/** How a GitHub workflow gets the language and the project's dependencies. */
export interface CiSetup {
  action: string;
  inputs: Record<string, string>;
  /** Shell commands. */
  install: string[];
  /** Starts the stdio server. */
  start: string;
}

/** From best to worst: its manifest declares a server, it has sources, it only has a manifest. */
export const MATCHES = ["server", "sources", "manifest"] as const;
export type Match = (typeof MATCHES)[number];

export interface OpenOptions {
  /** The file to run, where the manifest should not decide. */
  script?: string;
  packageManager?: string;
}

/** An MCP project, ours or anyone's. A new one exists only in its draft until that is written. */
export interface Project extends ProjectDetails {
  language: Language;
  dir: string;
  /** Generators change this, never the disk. */
  draft: Draft;
  platform: NodeJS.Platform;
}

export interface ProjectDetails {
  /** From its manifest, or else its folder. Not yet checked against any client's rules. */
  name: string;
  /** Only in a project that we generated. */
  record: ProjectRecord | undefined;
  /** The folder of a generated server's own modules, with a final slash. */
  sourceFolder: string;
  /** The tool that installs its dependencies, such as `pnpm` or `uv`. */
  packageManager: string;
  workspace?: Workspace;
  /** Whether its manifest has a build script that must run before it can start. */
  hasBuild?: boolean;
  /** Whether its dependencies are installed and, if it needs a build, it is built. */
  isReady(): boolean;
  prepare(runtime: Runtime): Promise<void>;
  /** An absolute interpreter and an absolute script or module. Starts none of the project's code. */
  entry(runtime: Runtime): Promise<StdioEntry>;
}

export const sourcePath = ({ sourceFolder }: Project, path: string) => sourceFolder + path;

/** What a generated project's owner types, as its README and our messages give it. */
export type ProjectCommands = Record<
  "install" | "test" | "typecheck" | "lint" | "format" | "inspect",
  string
>;

/** Writes tools, resources and prompts. */
export interface FeatureWriter {
  /** The module in the source folder that every feature imports. */
  baseModule: string;
  /** The client that generated tests share. */
  testClient: string;
  files(project: Project, kind: FeatureKind, name: string): FeatureFiles;
  /** Finds the features of a kind in a source file. The first group that matches is the name. */
  definitionPattern(kind: FeatureKind): RegExp;
  /** The code of a feature that gives back its arguments, for its owner to fill in. */
  starter(feature: FeatureSpec, identifier: string): string;
  /** The shared modules that a starter's code imports, and that a project gets when it needs them. */
  helpers(project: Project, code: string): [path: string, text: string][];
  /** The files that this kind of tool relies on, and a text that only a recent enough one has. */
  plumbingFor(project: Project, kind: ToolKind): { path: string; mark: string }[];
  /** The code of a JSON value. */
  literal(value: unknown): string;
  /** The file that `register` lists them in, if there is one. */
  registry?: string;
  /** Makes the server load these files. */
  register(project: Project, kind: FeatureKind, features: FeatureFiles[]): void;
  unregister?(project: Project, features: FeatureFiles[]): void;
}

/** Reads and extends the settings module. */
export interface SettingsWriter {
  /** In the source folder. */
  file: string;
  /** The function with which a tool reads a setting that it needs. */
  reader: string;
  /** Matches strings, and comments as the group `comment`. */
  stringsAndComments: RegExp;
  /** `code` has its strings and comments blanked out. */
  findList(code: string): SettingsList | undefined;
  secretField(name: string): string;
  optionalField(name: string): string;
  fieldWithDefault(name: string, literal: string): string;
  /** The lines of a field with its description, which is one line of any text. */
  documented(field: string, description: string): string[];
  /** Where version 0.1.0 loads `.env`, and the replacement that lets tests skip it. */
  envFileLoader: { call: RegExp; guarded: string };
  /** The names of secrets in the project's record, as its owner may have edited them. */
  recordedSecrets(project: Project): unknown;
  recordSecret(project: Project, name: string, earlier: string[]): void;
}

export interface HttpSupport {
  launcher: string;
  /** In the source folder. */
  main: string;
  /** For each module that the HTTP server imports, the names that it must define. */
  imports: Record<string, string[]>;
  defines(source: string, name: string): boolean;
  /** For AGENTS.md: where a tool finds its caller. */
  caller: string;
  startCommand(project: Project): string;
  /** The interpreter's arguments that fail if any of the server's code does not compile. */
  loadCheck(project: Project): string[];
  /** Says whether any was new. */
  addDependencies(project: Project): boolean;
  /** Adds the launcher to the project's scripts and published files. */
  registerLauncher?(project: Project): void;
}

/** Makes an MCP bundle (`.mcpb`) and a registry entry. */
export interface Packer {
  manifestVersion: string;
  /** The `server` of manifest.json. */
  server: { type: string; entry_point: string; mcp_config: { command: string; args: string[] } };
  publishCommands: string[];
  /** The part of the manifest that lists what is published. */
  publishedList: string;
  metadata(project: Project): Partial<PackageMetadata> & Pick<PackageMetadata, "registry">;
  /** The server's name in the MCP registry, which that registry looks for in the package. */
  registryName(project: Project): string | undefined;
  setRegistryName(project: Project, name: string): void;
  /** Whether the project's own dependencies must be installed first. */
  needsInstall(runtime: Runtime): boolean;
  /** Writes nothing unless `build` is set. */
  ownFiles(project: Project, runtime: Runtime, options: { build: boolean }): Promise<BundleFiles>;
  dependencies(project: Project, runtime: Runtime): Promise<BundleFiles>;
  /** Prepares a copy of the bundle's files, as its host would, and says how to start it. */
  entryIn(copy: string, project: Project, runtime: Runtime): Promise<StdioEntry>;
}

/** Where a tool, resource or prompt lives, and what the code calls it. */
export interface FeatureFiles {
  identifier: string;
  source: string;
  test: string;
}

/** What `create` was told. */
export interface ProjectAnswers {
  dir: string;
  language: Language;
  name: string;
  description: string;
  tools: string[];
  packageManager: string;
  /** The one that the project is a member of. */
  workspace?: Workspace;
}

/** What a manifest says of its package. */
export interface PackageMetadata {
  registry: "npm" | "pypi";
  /** Its name in that registry. */
  identifier: string;
  version: string;
  description: string;
  author?: string;
  license?: string;
  repository?: string;
  /** The range of Node versions. Python needs none, since uv fetches one that fits. */
  node?: string;
}
