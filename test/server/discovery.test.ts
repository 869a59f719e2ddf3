import { afterAll, beforeAll, expect, test } from "bun:test";
import { readdirSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { connect, SERVER } from "../support/client";
import { startDesktop } from "../support/desktop";
import { scratchMachine } from "../support/machine";
import { openFoot } from "../support/programs";
import { until } from "../support/until";

const start = (width) => startDesktop({ outputs: [{ width, height: 600 }], compositor: "sway" });

let first;
let second;
beforeAll(async () => {
  [first, second] = await Promise.all([start(801), start(802)]);
});
afterAll(() => Promise.all([first.stop(), second.stop()]));

/** The width of the desktop that a server reaches, which must be the same by IPC and by Wayland. */
async function widthSeen(client) {
  const [{ logical_size }] = await client.json("list_outputs");
  expect(await client.ok("screenshot")).toContain(`covering ${logical_size.width}x600`);
  return logical_size.width;
}

/** A runtime folder in which these desktops run side by side, as wayland-1, wayland-2 and so on. */
function sideBySide(machine, ...desktops) {
  desktops.forEach(({ env, folder }, index) => {
    symlinkSync(join(folder, env.WAYLAND_DISPLAY), join(machine.env.XDG_RUNTIME_DIR, `wayland-${index + 1}`));
    symlinkSync(env.SWAYSOCK, join(machine.env.XDG_RUNTIME_DIR, basename(env.SWAYSOCK)));
  });
  return machine.env;
}

test("a harness that strips the whole environment still reaches its own desktop", async () => {
  await using client = await connect(second.env, { command: ["sh", "-c", 'env -i "$@"; exit', "harness", ...SERVER] });
  expect(await widthSeen(client)).toBe(802);
});

test("it finds a config folder whose variable the harness stripped", async () => {
  const env = { ...second.env, XDG_CONFIG_HOME: join(second.home, "dotfiles") };
  await using client = await connect(env, {
    command: ["sh", "-c", 'env -i HOME="$HOME" "$@"; exit', "harness", ...SERVER],
  });
  expect(await client.fails("run_action", { action: "exit" })).toContain(
    `${env.XDG_CONFIG_HOME}/umbriel-mcp/config.toml`,
  );
});

test("the runtime folder alone is enough, and dead sockets' names are passed over", async () => {
  const dead = {
    SWAYSOCK: `${first.folder}/sway-ipc.0.1.sock`,
    UMBRIEL_SOCKET: "/nonexistent",
    WAYLAND_DISPLAY: "wayland-9",
  };
  for (const stale of [{}, dead]) {
    await using client = await connect({ XDG_RUNTIME_DIR: first.folder, ...stale });
    expect(await widthSeen(client)).toBe(801);
  }
});

test("between two desktops it never guesses", async () => {
  using machine = scratchMachine();
  const env = sideBySide(machine, first, second);
  await using unsure = await connect(env);
  expect(await unsure.fails("list_windows")).toMatch(/does not name one desktop.*wayland-\d.*wayland-\d/);
  await using torn = await connect({ ...env, SWAYSOCK: first.env.SWAYSOCK, WAYLAND_DISPLAY: "wayland-2" });
  expect(await torn.fails("key_press", { keys: "ctrl+a" })).toContain("does not name one desktop");
  await using byDisplay = await connect({ ...env, WAYLAND_DISPLAY: "wayland-2" });
  expect(await widthSeen(byDisplay)).toBe(802);
  await using bySocket = await connect({ ...env, SWAYSOCK: first.env.SWAYSOCK });
  expect(await widthSeen(bySocket)).toBe(801);
});

test("when its desktop exits, it does not move on to the one beside it", async () => {
  await using doomed = await start(803);
  using machine = scratchMachine();
  await using client = await connect({ ...sideBySide(machine, first, doomed), WAYLAND_DISPLAY: "wayland-2" });
  expect(await widthSeen(client)).toBe(803);
  await doomed.stop();
  expect(await client.fails("list_windows")).toContain("never taken in its place");
});

test("it recovers after the compositor restarts", async () => {
  await using desktop = await start(804);
  await using client = await connect(desktop.env);
  await openFoot(desktop, client);
  await client.ok("type_text", { text: "before" });
  process.kill(desktop.pid, "SIGKILL");
  await until(() => !desktop.running);
  expect(await client.fails("list_windows")).toContain("No desktop");
  await desktop.startCompositor();
  expect(await widthSeen(client)).toBe(804);
  await openFoot(desktop, client);
  await client.ok("type_text", { text: "after" });
});

test("with no desktop it starts, lists its tools, says what is missing and leaves no file", async () => {
  using machine = scratchMachine();
  await using client = await connect(machine.env);
  expect((await client.client.listTools()).tools.length).toBeGreaterThan(60);
  for (const tool of ["list_windows", "screenshot", "clipboard_read", "mouse_click"]) {
    expect(await client.fails(tool)).toContain(
      `no Umbriel, Hyprland or sway socket answers in ${machine.env.XDG_RUNTIME_DIR}`,
    );
  }
  expect(readdirSync(machine.env.XDG_RUNTIME_DIR)).toEqual([]);
});
