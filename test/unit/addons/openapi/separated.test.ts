import { expect, test } from "vitest";
import { Catalog, separated } from "../../../../src/addons/openapi/selection.ts";

const operations = [
  { key: "GET /pets", id: "listPets", method: "GET", path: "/pets", tags: ["pets", "Pet store"] },
  { key: "GET /orders", id: "listOrders", method: "GET", path: "/orders", tags: ["orders"] },
];

test.each([
  ["pets orders", ["pets", "orders"]],
  ["GET /pets /orders", ["GET /pets", "/orders"]],
  ["Pet store", ["Pet store"]],
  ["pets typo", ["pets typo"]],
])("%j stands for %j", (typed, patterns) => {
  expect(separated(new Catalog(operations, new Map()), [typed])).toEqual(patterns);
});
