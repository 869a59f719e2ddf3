import { expect, test } from "bun:test";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { configHome } from "../support/config";
import { until } from "../support/until";

const GAP = "[layout]\ngap = 1\n";
const edit = ["set_option", { key: "layout.gap", value: 2 }];

/** A process named umbriel that owns the socket, and a server that knows only that socket. */
async function started(home, args, env = {}, serverEnv = {}) {
  const [program, UMBRIEL_SOCKET] = [join(home.home, "umbriel"), join(home.home, "ipc.sock")];
  symlinkSync(process.execPath, program);
  home.write("listen.js", "Bun.listen({ unix: process.env.SOCKET, socket: { data: (socket) => socket.end() } });");
  const child = Bun.spawn([program, home.path("listen.js"), ...args], {
    cwd: home.path("."),
    env: { ...home.env, ...env, SOCKET: UMBRIEL_SOCKET },
  });
  await until(() => existsSync(UMBRIEL_SOCKET));
  return { ...(await home.serve({ env: { UMBRIEL_SOCKET, ...serverEnv } })), [Symbol.dispose]: () => child.kill() };
}

test("the file that Umbriel was given with -c is read and edited", async () => {
  await using home = configHome({ "config.toml": GAP, "my own/work.toml": GAP });
  using server = await started(home, ["-c", "old.toml", "-c", "my own/work.toml", "-s", "-c", "-s", "foot -c x"]);
  expect(await server.ok("read_config")).toStartWith(`Config: ${home.path("my own/work.toml")}\n`);
  await server.ok(...edit);
  expect([home.read(), home.read("my own/work.toml")]).toEqual([GAP, GAP.replace("1", "2")]);
});

test("no other file is edited in place of a missing one", async () => {
  await using home = configHome(GAP);
  using server = await started(home, ["-c", home.path("gone.toml")]);
  expect(await server.fails(...edit)).toContain("gone.toml, and there is no such file");
  expect(home.read()).toBe(GAP);
});

test("the config and its includes are found with Umbriel's variables, not the server's", async () => {
  const root = 'include.files = ["$MACHINE.toml"]\n';
  await using home = configHome({ "config.toml": GAP, "x/umbriel/config.toml": root, "x/umbriel/laptop.toml": GAP });
  const env = { XDG_CONFIG_HOME: home.path("x"), MACHINE: "laptop" };
  using server = await started(home, [], env, { XDG_CONFIG_HOME: home.path("..") });
  await server.ok(...edit);
  expect([home.read(), home.read("x/umbriel/laptop.toml")]).toEqual([GAP, GAP.replace("1", "2")]);
});

test("on a private desktop, edits still go to the user's config", async () => {
  await using home = configHome({ "config.toml": GAP, "work.toml": GAP });
  using server = await started(home, ["-c", "work.toml"], {}, { UMBRIEL_BIN: process.env.UMBRIEL_BIN ?? "" });
  await server.ok("use_desktop", { desktop: "private" });
  await server.ok(...edit);
  expect(home.read("work.toml")).toBe(GAP.replace("1", "2"));
});
