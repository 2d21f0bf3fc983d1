import { expect, test } from "vitest";
import { readMetadata } from "../../../src/pack/metadata.ts";
import { draftListing, githubRepository, listedName } from "../../../src/pack/registry.ts";
import { userSettings } from "../../../src/pack/settings.ts";
import { drafted } from "../../support/projects.ts";

const withExamples = (language, answers) =>
  drafted(language, { tools: ["read_file_summary", "get_github_repo_info"], ...answers });

function list(project, listing) {
  draftListing(
    { project, metadata: readMetadata(project), settings: userSettings(project) },
    listing,
  );
  return JSON.parse(project.draft.read("server.json"));
}

const edit = ({ draft }, path, change) => draft.write(path, change(draft.read(path)));

test.each([
  ["typescript", "package.json", '"mcpName": "org.new/demo"'],
  ["python", "README.md", "<!-- mcp-name: org.new/demo -->"],
])("%s: a new version keeps what the owner put in server.json", (language, marked, mark) => {
  const project = withExamples(language, { description: "A long 🙂 story. ".repeat(20) });
  const bundleUrl = "https://github.com/me/demo/releases/download/v0.1.0/demo-0.1.0.mcpb";
  const first = list(project, { name: "org.old/demo", bundleUrl, sha256: "old" });
  expect([...first.description].length).toBeLessThanOrEqual(100);
  expect(listedName(project)).toBe("org.old/demo");

  const remotes = [{ type: "streamable-http", url: "https://mcp.example.com/mcp" }];
  first.packages[0].environmentVariables[1].isRequired = true;
  project.draft.write(
    "server.json",
    JSON.stringify({ ...first, description: "Mine", remotes }, null, 4),
  );
  edit(project, project.language.manifest, (text) => text.replace("0.1.0", "0.2.0"));
  expect(list(project, { name: "org.new/demo", sha256: "new" })).toMatchObject({
    name: "org.new/demo",
    description: "Mine",
    version: "0.2.0",
    remotes,
    packages: [
      {
        version: "0.2.0",
        environmentVariables: [
          { name: "GITHUB_API_URL", isSecret: false },
          { name: "GITHUB_TOKEN", isSecret: true, isRequired: true },
        ],
      },
      { identifier: bundleUrl.replaceAll("0.1.0", "0.2.0"), fileSha256: "new" },
    ],
  });
  expect(project.draft.read(marked)).toContain(mark);
  expect(project.draft.read(marked)).not.toContain("org.old");
});

test.each([
  ["https://token@github.com/Me/my.repo.git\n", "Me/my.repo"],
  ["git+ssh://git@github.com/me/repo", "me/repo"],
  ["https://GitHub.com/me/repo/", "me/repo"],
  ["https://notgithub.com/me/repo", undefined],
])("the repository of %j is %s", (address, repository) => {
  expect(githubRepository(address)).toBe(repository);
});
