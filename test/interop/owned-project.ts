// A generated project as its owner runs it, in either language.

import { Client } from "@modelcontextprotocol/client";
import { expect, onTestFinished } from "vitest";
import { ERAS } from "../support/http.ts";

export function ownedProject(box, language, cwd) {
  const python = box.path(cwd, ".venv/bin/python");
  const [command, stdio, http] =
    language === "python"
      ? [python, "src/launch.py", "src/launch_http.py"]
      : [process.execPath, "launch.js", "launch-http.js"];
  const checks =
    language === "python"
      ? ["mypy", "ruff check", "ruff format --check", "pytest"].map((one) => [python, `-m ${one}`])
      : ["typecheck", "lint", "test"].map((script) => ["npm", `run ${script}`]);
  return {
    box,
    stdio: { command, args: [box.path(cwd, stdio)], env: box.env },
    http: [command, box.path(cwd, http)],
    async passesOwnChecks() {
      const failures = [];
      for (const [program, args] of checks) {
        const { exitCode, all } = await box.exec(program, args.split(" "), { cwd });
        if (exitCode !== 0) failures.push(all);
      }
      expect(failures.join("\n")).toBe("");
    },
  };
}

export const YES = { action: "accept", content: { confirm: true } };

/** A client whose user answers each question with what `answer` gives. */
export async function connectUser(transport, era, answer, elicitation = {}) {
  const client = new Client(
    { name: "tests", version: "1.0.0" },
    { versionNegotiation: { mode: ERAS[era] }, capabilities: { elicitation } },
  );
  client.setRequestHandler("elicitation/create", ({ params }) => answer(params));
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

export const errorOf = ({ isError, content }) =>
  isError ? JSON.parse(content[0].text).error : `No error: ${content[0].text}`;
