import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sandbox, succeeds } from "../support/sandbox.ts";

const DEBIAN_FOLDER = "/usr/lib/postgresql";
export const PASSWORD = "correct-horse-battery";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a new cluster on loopback, with a role `app` that owns the database `app`. */
export async function startPostgresql() {
  if (!existsSync(DEBIAN_FOLDER)) throw new Error("Install Debian's postgresql package.");
  const version = Math.max(...readdirSync(DEBIAN_FOLDER).map(Number));
  const box = sandbox();
  const folder = mkdtempSync(join(tmpdir(), "postgresql-"));
  // PostgreSQL refuses to run as root.
  const idOf = async (flag) => Number((await succeeds(box.exec("id", [flag, "nobody"]))).stdout);
  const user = process.getuid() === 0 && { uid: await idOf("-u"), gid: await idOf("-g") };
  if (user) chownSync(folder, user.uid, user.gid);
  const env = { PGDATA: join(folder, "data"), PGPASSWORD: PASSWORD, LC_ALL: "C" };
  const run = (program, ...args) =>
    succeeds(
      box.exec(join(DEBIAN_FOLDER, String(version), "bin", program), args, {
        cwd: folder,
        env,
        ...user,
      }),
    );
  const port = await freePort();
  writeFileSync(join(folder, "password"), PASSWORD, { mode: 0o644 });
  await run("initdb", "-U", "admin", "-A", "scram-sha-256", "--pwfile=password", "-EUTF8", "-N");
  const options = `-h 127.0.0.1 -p ${port} -k ${folder} -F`;
  await run("pg_ctl", "start", "--log", "log", "--options", options);
  const psql = async (role, database, text) =>
    (await run("psql", "-XAt", `postgresql://${role}@127.0.0.1:${port}/${database}`, "-c", text))
      .stdout;
  await psql("admin", "postgres", `create role app login password '${PASSWORD}'`);
  await psql("admin", "postgres", "create database app owner app");
  return {
    url: `postgresql://app:${PASSWORD}@127.0.0.1:${port}/app`,
    sql: (text) => psql("app", "app", text),
    async stop() {
      await run("pg_ctl", "stop", "--mode", "immediate");
      rmSync(folder, { recursive: true });
    },
  };
}
