import { afterAll, beforeAll, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isRunning, programOf } from "../../src/base/processes";
import { connect, SERVER } from "../support/client";
import { startDesktop } from "../support/desktop";
import { programsOn } from "../support/leftovers";
import { openRecordingFoot, recordingScript, textOf, uniqueName } from "../support/programs";
import { eventually, until } from "../support/until";

let users;
let watcher;
beforeAll(async () => {
  users = await startDesktop();
  watcher = await connect(users.env);
});
afterAll(async () => {
  await watcher.close();
  await users.stop();
});

/** Opens a terminal, types into it, and returns the environment that it was given. */
async function work(client) {
  const path = join(users.home, uniqueName("private"));
  await client.ok("launch_app", {
    command: `setsid sleep 1000 & env > ${path}.env; foot sh -c '${recordingScript(path)}'`,
  });
  await until(() => existsSync(path));
  await client.ok("type_text", { text: "in private" });
  await eventually(() => expect(textOf(path)).toBe("in private"));
  return Object.fromEntries(
    textOf(`${path}.env`)
      .split("\n")
      .map((line) => line.split(/=(.*)/, 2)),
  );
}

test.each(["end of input", "SIGTERM", "SIGKILL"])(
  "--desktop private is its own, and is all gone after %s",
  async (ending) => {
    const client = await connect(users.env, { args: ["--desktop", "private"] });
    const env = await work(client);
    const folder = env.XDG_RUNTIME_DIR;
    expect(folder).not.toBe(users.folder);
    expect(env.DBUS_SESSION_BUS_ADDRESS).toBe(`unix:path=${folder}/bus`);
    expect(programsOn(folder).map(({ name }) => name)).toEqual(
      expect.arrayContaining(["dbus-daemon", "sleep", "foot"]),
    );
    expect(await watcher.json("list_windows")).toEqual([]);
    if (ending !== "end of input") process.kill(client.pid, ending);
    await client.close();
    await eventually(() => expect([existsSync(folder), programsOn(folder)]).toEqual([false, []]));
  },
);

test("a program that has wiped its environment, as Chromium does, is ended too", async () => {
  const path = join(users.home, "wiped");
  const client = await connect(users.env, { args: ["--desktop", "private"] });
  await client.call("launch_app", { command: `echo $$ > ${path}; exec env -i sleep 1000`, timeout_ms: 0 });
  const pid = await until(() => Number(textOf(path)));
  await until(() => programOf(pid) === "sleep");
  await client.close();
  await until(() => !isRunning(pid));
});

test("use_desktop leaves the user their keyboard and clipboard, and switches back", async () => {
  const foot = await openRecordingFoot(users, watcher);
  await watcher.ok("clipboard_write", { text: "the user's" });
  await using client = await connect(users.env);
  expect(await client.ok("use_desktop", { desktop: "user" })).toStartWith("unchanged");
  expect(await client.ok("use_desktop", { desktop: "private" })).toStartWith(
    "confirmed: user desktop -> private desktop",
  );
  await work(client);
  await client.ok("clipboard_write", { text: "the agent's" });
  await client.ok("start_recording", { duration_seconds: 5 });
  expect(await client.ok("stop_recording")).toContain(".mp4");
  await client.ok("use_desktop", { desktop: "user" });
  expect(await client.ok("clipboard_read")).toBe("the user's");
  expect((await client.json("list_windows")).map(({ id }) => id)).toEqual([foot.id]);
  expect(foot.received()).toBe("");
  await client.ok("use_desktop", { desktop: "private" });
  expect(await client.ok("clipboard_read")).toBe("the agent's");
});

test("a single-instance program that opens its window on the user's desktop is reported", async () => {
  const socket = join(users.home, "foot.sock");
  users.spawn(`exec foot --server=${socket}`);
  await until(() => existsSync(socket));
  await using client = await connect(users.env, { args: ["--desktop", "private"] });
  await client.ok("list_windows");
  const text = await client.fails("launch_app", {
    command: `footclient --server-socket=${socket} --app-id=single sleep 1000`,
  });
  expect(text).toMatch(/^not_confirmed.*"single".*opened on the user's desktop.*single-instance/);
});

test("it falls back to sway when Umbriel cannot start", async () => {
  const env = { ...users.env, UMBRIEL_BIN: "/bin/false" };
  const { stdout } = Bun.spawnSync(
    [...SERVER, "call", "--desktop", "private", "use_desktop", '{"desktop":"private"}'],
    { env },
  );
  expect(stdout.toString()).toMatch(/^unchanged: .*sway/);
});

test("it needs the full profile", async () => {
  await using client = await connect(users.env, { args: ["--profile", "no-exec"] });
  expect(await client.fails("use_desktop", { desktop: "private" })).toContain("needs the full profile");
});
