import type { PlumbingSupport } from "../language.ts";

const FIXTURES = "tests/conftest.py";

export const pythonPlumbing: PlumbingSupport = {
  lockFiles: ["uv.lock"],
  httpBuild: ({ record }) => [
    "-c",
    "import importlib, sys; sys.path.insert(0, 'src'); importlib.import_module(sys.argv[1])",
    `${record?.package}.http.__main__`,
  ],
  typeCheck: () => ["-m", "mypy"],
  mockFile: "mock_api.py",
  registerMock(draft) {
    const fixtures = draft.read(FIXTURES);
    if (!fixtures || fixtures.includes("mock_api")) return;
    const operator = /^pytest_plugins\b/m.test(fixtures) ? "+=" : "=";
    draft.write(FIXTURES, `${fixtures.trimEnd()}\n\n\npytest_plugins ${operator} ["mock_api"]\n`);
  },
};
