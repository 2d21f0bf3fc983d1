import { expect, test } from "vitest";
import { outline } from "../../../src/config/json-outline.ts";

test.each(["{“a”: 1}", '{"a": "b”\n}', '{"a”: "b"}'])("curly quotes are named in %s", (text) => {
  expect(() => outline(text, [])).toThrow("curly quotes");
});
