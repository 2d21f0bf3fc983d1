import { readFileSync, rmSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { unzipSync } from "fflate";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { sandbox, succeeds } from "../support/sandbox.ts";
import {
  addPrivateDocuments,
  CREATE_FLAGS,
  checkPrivateDocuments,
  checkRedaction,
  checkStrayFailure,
} from "../support/suites/privacy.ts";
import { uv, withPath } from "./support.ts";

const TOOLS = `import asyncio, logging
from pprint import pprint
from ..server import server
from ..settings import require_setting, settings
@server.tool(description="Leak")
def leak(text: str) -> str:
    values = {name: require_setting(name) for name, _ in settings}
    pprint(values)
    logging.warning("seen", extra={"text": text, "pin": 42, "byKey": {"abc": 420}})
    raise ValueError(values)
async def fail() -> None:
    raise ValueError("nobody waits")
@server.tool(description="Stray")
async def stray() -> dict[str, str]:
    asyncio.create_task(fail())
    return {}
@server.tool(description="Short")
def short() -> dict[str, str]:
    return {"value": require_setting("SHORT") if settings.SHORT else "unset"}
`;

const ENV_TEST = `from client import connect
from my_p.settings import settings
async def test_only_a_test_that_asks_gets_the_file(client):
    assert settings.SHORT is None
    assert (await client.call_tool("short", {})).structured_content == {"value": "unset"}
    async with connect(env_file=True) as asking:
        assert (await asking.call_tool("short", {})).structured_content == {"value": "real"}
`;

const box = sandbox();
let entry: object;
const run = (...args) => succeeds(box.exec("uv", args, { cwd: "my-p" }));

beforeAll(async () => {
  Object.assign(box.env, withPath(await uv()));
  ({ entry } = (await succeeds(box.json(["my-p", "-l", "python", ...CREATE_FLAGS]))).report);
  box.write("my-p/src/my_p/tools/mine.py", TOOLS);
  box.write("my-p/.env", "SHORT=real\n");
  addPrivateDocuments(box, "my-p");
});

test("secrets of every shape stay out of the log", () => checkRedaction(entry));
test("a task that nothing awaits is logged, and the server goes on", () =>
  checkStrayFailure(entry));

test("private documents are not served", () => {
  onTestFinished(() => {
    for (const link of ["link.txt", "linked"]) rmSync(box.path("my-p/docs", link));
  });
  return checkPrivateDocuments(box, "my-p", entry);
});

test("tests get .env only by asking", async () => {
  box.write("my-p/tests/test_env.py", ENV_TEST);
  await run("run", "pytest", "tests/test_env.py");
});

test("private documents are in neither the wheel nor the sdist", async () => {
  // Git's rules must not be all that keeps them out.
  box.write("my-p/.gitignore", ".venv/\n");
  await run("build", "--sdist", "--wheel");
  const wheel = unzipSync(readFileSync(box.path("my-p/dist/my_p-0.1.0-py3-none-any.whl")));
  expect(Object.keys(wheel).filter((path) => path.includes("/docs/"))).toEqual([
    "my_p/docs/example.txt",
    "my_p/docs/my.environment.txt",
  ]);
  const sdist = String(gunzipSync(readFileSync(box.path("my-p/dist/my_p-0.1.0.tar.gz"))));
  expect(sdist).toContain("/.env.example");
  expect(sdist).not.toMatch(/KEY=classified|SHORT=real/);
});
