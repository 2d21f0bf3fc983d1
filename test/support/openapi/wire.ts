// What a generated server sends and gives back. Both languages must pass it.
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { sandbox, succeeds } from "../sandbox.ts";
import { checkProject } from "./check-project.js";
import { connect, mockServer, string, textOf } from "./helpers.ts";
import { HOSTILE, STYLES, WIRE_DOCUMENT } from "./wire-document.ts";

const SECRETS = {
  SHOP_HEADER_API_KEY: "header-secret",
  SHOP_QUERY_API_KEY: "query/secret+1",
  SHOP_COOKIE_API_KEY: "cookie-secret==",
  SHOP_TOKEN: "bearer-secret",
  SHOP_USERNAME: "admin",
  SHOP_PASSWORD: "pässword:secret",
  SHOP_CLIENT_ID: "client",
  SHOP_CLIENT_SECRET: "client-secret",
};

export function wireSuite(language, environment = async () => ({})) {
  let [box, created, api, tokens, other, client, env] = [];
  const call = (name, input = {}) => client.callTool({ name, arguments: input });
  const sent = async (name, input) => {
    const result = await call(name, input);
    expect(result.isError, textOf(result)).toBeFalsy();
    return api.requests.at(-1);
  };
  const failure = async (name, input) => {
    const result = await call(name, input);
    expect(result.isError, textOf(result)).toBe(true);
    return textOf(result);
  };
  /** The API gives these answers in turn, and then the last again. */
  const answers = (...all) => {
    api.requests.length = 0;
    api.answer = (_, response) => {
      const [status, headers, body] = all[api.requests.length - 1] ?? all.at(-1);
      response.writeHead(status, headers).end(body);
    };
  };
  const JSON_TYPE = { "Content-Type": "application/json" };

  beforeAll(async () => {
    box = sandbox(await environment());
    box.write("shop.json", JSON.stringify(WIRE_DOCUMENT));
    const flags = ["-l", language, "--from-openapi", "shop.json", "--allow-writes", "--no-git"];
    created = (await succeeds(box.json(["create", "shop", ...flags], { env: SECRETS }))).report;
    [api, other] = [await mockServer(), await mockServer()];
    tokens = await mockServer((_, response) =>
      response.end('{"access_token":"access-secret","expires_in":600}'),
    );
    // The bearer token is one of two ways to log in, so it was not copied into .env.
    env = {
      SHOP_BASE_URL: `${api.url}/v1/`,
      SHOP_TOKEN_URL: tokens.url,
      SHOP_TOKEN: SECRETS.SHOP_TOKEN,
    };
    client = await connect(created.entry, env);
  });
  beforeEach(() => answers([200, JSON_TYPE, "{}"]));
  afterAll(async () => {
    await client?.close();
    for (const mock of [api, tokens, other]) mock?.close();
  });

  test("the project passes its own checks and the doctor's rules", async () => {
    const tools = created.openapi.tools.map(({ name }) => name);
    expect(tools).toHaveLength(29);
    expect(await checkProject(box.exec, { ...created, tools })).toEqual(new Map());
  });

  test("tools are listed with portable schemas and true annotations", async () => {
    const tools = Object.fromEntries(
      (await client.listTools()).tools.map((tool) => [tool.name, tool]),
    );
    expect(tools.read.annotations).toMatchObject({ readOnlyHint: true });
    expect(tools.delete.annotations).toMatchObject({
      readOnlyHint: false,
      destructiveHint: true,
      idempotentHint: true,
    });
    expect(tools.write.annotations).toMatchObject({ readOnlyHint: false, idempotentHint: false });
    expect(tools.hostile.description).toBe(HOSTILE);
    expect(Object.keys(tools.get_thing.inputSchema.properties)).not.toContain("Host");
    const { properties, required } = tools.patch_thing.inputSchema;
    expect(required).toEqual(["id"]);
    expect(properties.created).toBeUndefined();
    expect(properties.count).toEqual({ type: "integer", minimum: 1 });
    expect(properties.note).toEqual({ anyOf: [{ ...string, maxLength: 20 }, { type: "null" }] });
    expect(properties.labels).toEqual({ type: "array", items: string, uniqueItems: true });
    expect(properties.tree.properties.children.items.type).toBe("object");
  });

  test.each(STYLES.map((row, index) => [...row, index]))("%s, %s, explode %s", async (...row) => {
    const [list, object, index] = row.slice(3);
    expect((await sent(`style_${index}`, { v: ["a", "b c"] })).url).toBe(`/v1/s${index}${list}`);
    expect((await sent(`style_${index}`, { v: { R: 1, G: 2 } })).url).toBe(
      `/v1/s${index}${object}`,
    );
  });

  test("renamed parameters go out under their own names, and unset ones not at all", async () => {
    expect((await sent("get_thing", { id: "1" })).url).toBe("/v1/things/1");
    const { url, headers } = await sent("get_thing", {
      ...{
        id: "1",
        filter_name: '{"a":1}',
        from: "null",
        Schema: "s",
        constructor_: "c",
        proto: "p",
      },
      ...{ flag: false, size: 2, where: { R: 1 }, X_Trace: ["a", "b"], theme: "x; admin=1" },
    });
    expect([...new URL(url, api.url).searchParams]).toEqual([
      ...[
        ["filter[name]", '{"a":1}'],
        ["from", "null"],
        ["Schema", "s"],
        ["constructor", "c"],
      ],
      ...[
        ["__proto__", "p"],
        ["flag", "false"],
        ["size", "2"],
        ["where", '{"R":1}'],
      ],
    ]);
    expect(headers).toMatchObject({ "x-trace": "a,b", cookie: "theme=x%3B%20admin%3D1" });
    const [name] = Object.keys(
      (await client.listTools()).tools.find((tool) => tool.name === "hostile").inputSchema
        .properties,
    );
    const hostile = await sent("hostile", { [name]: HOSTILE });
    expect([...new URL(hostile.url, api.url).searchParams]).toEqual([[HOSTILE, HOSTILE]]);
    expect((await sent("elsewhere")).url).toBe("/v1/elsewhere?mode=fast");
  });

  test("a JSON body holds just what was given, beside a path and query of the same name", async () => {
    const tree = { name: "a", children: [{ name: "b", extra: 1, children: [{ name: "c" }] }] };
    const fields = {
      note: null,
      tree,
      prices: { a: 1.5 },
      odd: { "a-b": "x" },
      code: "AB/1",
      kind: 7,
    };
    const request = await sent("patch_thing", { id: "p", query_id: "q", body_id: "b", ...fields });
    expect(request).toMatchObject({ method: "PATCH", url: "/v1/things/p?id=q" });
    expect(request.headers["content-type"]).toBe("application/merge-patch+json; v=V2");
    expect(JSON.parse(request.body)).toEqual({ id: "b", ...fields });
    expect((await sent("patch_thing", { id: "p", note: "[1]" })).body).toBe('{"note":"[1]"}');
    expect((await sent("send_list", { body: ["é"] })).body).toBe('["é"]');
  });

  test("arguments that break the schema never reach the API", async () => {
    for (const wrong of [
      { labels: ["a", "a"] },
      { count: 0 },
      { code: "x" },
      { kind: 8 },
      { odd: {} },
      { state: 5 },
    ]) {
      await failure("patch_thing", { id: "p", ...wrong });
    }
    expect(api.requests).toEqual([]);
  });

  test("forms, multipart and raw bodies", async () => {
    const form = await sent("send_form", { name: "a&b=c", tags: ["x", "y"], meta: { R: 1 } });
    expect(form.body).toBe("name=a%26b%3Dc&tags=x&tags=y&meta%5BR%5D=1");
    expect(form.headers["content-type"]).toBe("application/x-www-form-urlencoded");

    const png = { content: "AP8", encoding: "base64" };
    const files = [
      { content: "text", filename: 'a"\r\nX: 1.txt' },
      { ...png, content_type: "image/png" },
      "by-id",
    ];
    const { bytes, headers, body } = await sent("send_parts", { name: "é", meta: { R: 1 }, files });
    const parts = await new Response(bytes, {
      headers: { "content-type": headers["content-type"] },
    }).formData();
    expect([parts.get("name"), parts.get("meta")]).toEqual(["é", '{"R":1}']);
    const [first, second, third] = parts.getAll("files");
    expect(third).toBe("by-id");
    expect([await first.text(), second.type, ...Buffer.from(await second.arrayBuffer())]).toEqual([
      "text",
      "image/png",
      0,
      255,
    ]);
    expect(body).not.toContain("\nX: 1");

    const image = await sent("send_image", { body: png });
    expect([image.headers["content-type"], ...image.bytes]).toEqual(["image/png", 0, 255]);
    expect(await failure("send_image", { body: { ...png, content: "?" } })).toContain("not base64");
    expect(await sent("send_xml", { body: "<a/>" })).toMatchObject({
      body: "<a/>",
      headers: { "content-type": "application/xml" },
    });
  });

  test("an argument cannot change the endpoint or add a header", async () => {
    for (const id of ["..", ".", "", "../admin", "a/../../b", "..\\a", "..;"]) {
      expect(await failure("get_thing", { id })).toContain("in the path cannot");
    }
    expect(await failure("get_thing", { id: "1", X_Trace: ["a\r\nX-Admin: 1"] })).toContain(
      "one line",
    );
    expect(api.requests).toEqual([]);
    expect((await sent("get_thing", { id: "a/b?c#d%2e..{id}" })).url).toBe(
      "/v1/things/a%2Fb%3Fc%23d%252e..%7Bid%7D",
    );
  });

  test("each kind of credential is sent, and only where it is asked for", async () => {
    expect(await sent("with_keys")).toMatchObject({
      url: "/v1/key?key=query%2Fsecret%2B1",
      headers: { "x-key": "header-secret", cookie: "sid=cookie-secret==" },
    });
    expect((await sent("with_bearer")).headers.authorization).toBe("Bearer bearer-secret");
    expect((await sent("with_basic")).headers.authorization).toBe(
      `Basic ${Buffer.from("admin:pässword:secret").toString("base64")}`,
    );
    expect(JSON.stringify((await sent("read")).headers)).not.toMatch(/secret|authorization/);
    expect(await failure("with_unset")).toMatch(/SHOP_UNSET_API_KEY is not set.*\.env/);
  });

  test("an OAuth token is fetched once, and again after it is turned down", async () => {
    await sent("with_oauth");
    expect((await sent("with_oauth")).headers.authorization).toBe("Bearer access-secret");
    expect(tokens.requests).toHaveLength(1);
    const [{ body, headers }] = tokens.requests;
    expect(Object.fromEntries(new URLSearchParams(body))).toEqual({
      grant_type: "client_credentials",
      scope: "read list",
    });
    expect(headers.authorization).toBe(`Basic ${btoa("client:client-secret")}`);
    answers([401], [200]);
    await failure("with_oauth");
    await sent("with_oauth");
    expect(tokens.requests).toHaveLength(2);
  });

  test("credentials that the API echoes reach neither a result nor the log", async () => {
    for (const status of [200, 403]) {
      api.answer = ({ url, headers }, response) =>
        response
          .writeHead(status, { Link: `<${url}>` })
          .end(JSON.stringify({ url, headers }).replaceAll("/", "\\/"));
      for (const tool of ["with_keys", "with_bearer", "with_basic", "with_oauth"]) {
        const text = textOf(await call(tool));
        expect(text).toContain("[redacted]");
        expect(text + client.log).not.toMatch(/secret|YWRtaW46/);
      }
    }
  });

  test("a redirect is followed within the origin, and never beyond it", async () => {
    answers([307, { Location: "/v1/moved" }], [200]);
    expect(await sent("with_keys")).toMatchObject({
      url: "/v1/moved?key=query%2Fsecret%2B1",
      headers: { "x-key": "header-secret" },
    });
    answers([303, { Location: "/v1/made" }], [200]);
    expect(await sent("send_list", { body: [] })).toMatchObject({ method: "GET", body: "" });
    answers([302, { Location: `${other.url}/x?key=query%2Fsecret%2B1` }]);
    expect(await failure("with_keys")).toMatch(/302.*not followed.*key=\[redacted\]/);
    expect(other.requests).toEqual([]);
    answers([302, { Location: "/v1/plain" }]);
    await failure("read");
    expect(api.requests).toHaveLength(6);
  });

  test("only a request that may be repeated is, after the wait that the API asks for", async () => {
    answers([429, { "Retry-After": "1" }], [200]);
    await sent("read");
    expect(api.requests[1].at - api.requests[0].at).toBeGreaterThan(950);
    for (const [tool, answer, attempts] of [
      ["delete", [503], 3],
      ["write", [503], 1],
      ["read", [404], 1],
      ["read", [429, { "Retry-After": "3600" }], 1],
    ]) {
      answers(answer);
      expect(await failure(tool)).toContain(`The API answered ${answer[0]}`);
      expect(api.requests).toHaveLength(attempts);
    }
  });

  test("a silent or broken API gives an error that says so", async () => {
    api.answer = (_, response) => response.destroy();
    expect(await failure("write")).toMatch(/could not be reached.*may still have taken effect/);
    const impatient = await connect(created.entry, { ...env, API_TIMEOUT_SECONDS: "0.3" });
    for (const answer of [() => {}, (_, response) => response.write("never ends")]) {
      api.answer = answer;
      expect(textOf(await impatient.callTool({ name: "read", arguments: {} }))).toContain(
        "did not answer in 0.3 s",
      );
    }
    await impatient.close();
  });

  test("every kind of response comes back in a form that a model can use", async () => {
    const given = (...answer) => {
      answers(answer);
      return call("read");
    };
    answers([401, JSON_TYPE, '{"message":"Bad key"}']);
    expect(JSON.parse(await failure("read")).error).toBe(
      'The API answered 401 Unauthorized: {"message":"Bad key"}',
    );
    expect(textOf(await given(204))).toContain("204 No Content");
    expect(textOf(await given(200, JSON_TYPE, '{\n  "id": 12345678901234567890\n}'))).toBe(
      '{"id": 12345678901234567890}',
    );
    expect(textOf(await given(200, JSON_TYPE, "not JSON"))).toBe("not JSON");
    expect(
      textOf(await given(200, { "Content-Type": "text/plain; charset=latin1" }, Buffer.of(0xe9))),
    ).toBe("é");
    expect((await given(200, { "Content-Type": "image/png" }, Buffer.of(0, 255))).content).toEqual([
      { type: "image", mimeType: "image/png", data: "AP8=" },
    ]);
    for (const type of [
      "application/pdf",
      "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ]) {
      expect(textOf(await given(200, { "Content-Type": type }, Buffer.of(0, 255)))).toContain(
        `2 bytes of ${type}`,
      );
    }
    const huge = textOf(await given(200, JSON_TYPE, `[${"1,".repeat(3e6)}1]`));
    expect(huge).toMatch(/cut after 50000 characters. To get less/);
    expect(huge.length).toBeLessThan(51_000);
    answers([200, { ETag: "abc", "Set-Cookie": "a=b" }]);
    expect(textOf(await call("peek"))).toMatch(/^(?!.*cookie).*etag: abc/s);
  });
}
