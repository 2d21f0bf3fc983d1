import { expect, test } from "vitest";
import { mergeEntries } from "../../../src/project/entries.ts";

test("a pin is raised, and never lowered", () => {
  const earlier = { tsx: "4.23.18", zod: "4.6.7", python: ["mcp==2.10.0", "ruff==0.17.8"] };
  const wanted = { tsx: "4.23.9", zod: "4.10.0", python: ["mcp==2.9.0", "ruff==0.18.0"] };
  expect(mergeEntries(earlier, earlier, wanted)).toEqual({
    tsx: "4.23.18",
    zod: "4.10.0",
    python: ["mcp==2.10.0", "ruff==0.18.0"],
  });
});

test("requirements for a platform are added, unless the owner has one for that package", () => {
  const earlier = ["mcp==2.3.0"];
  const wanted = ["a<49; os_name == 'nt'", "a>=49; os_name != 'nt'", ...earlier];
  expect(mergeEntries(earlier, earlier, wanted)).toEqual(wanted);
  const owned = [...earlier, "a==51.0.1"];
  expect(mergeEntries(earlier, owned, wanted)).toEqual(owned);
});
