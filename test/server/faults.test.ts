import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { residentMegabytes } from "../../bench/support";
import { connect } from "../support/client";
import { startDesktop } from "../support/desktop";
import { corners, QUARTERS, screenshot } from "../support/images";
import { programsOn } from "../support/leftovers";
import { openProbe } from "../support/probe";
import { openFoot, openRecordingFoot } from "../support/programs";
import { eventually, until } from "../support/until";

/** One of each kind of call that is over at once. */
const QUICK = [
  ["list_windows", {}],
  ["screenshot", {}],
  ["mouse_click", { x: 50, y: 50 }],
  ["key_press", { keys: "a" }],
  ["clipboard_write", { text: "fault" }],
  ["clipboard_read", {}],
  ["switch_workspace", { workspace: "1" }],
  ["wait_for_change", { timeout_ms: 50, settle_ms: 0 }],
];
/** One of each kind that is still running when the fault comes. */
const LONG = [
  ["type_text", { text: "x".repeat(5000), delay_ms: 20 }],
  ["wait_for_change", { region: { x: 1500, y: 900, width: 50, height: 50 }, timeout_ms: 30_000 }],
  ["wait_for_text", { target: "never shown", timeout_ms: 30_000 }],
  ["wait_for_window", { match: "never opened", timeout_ms: 30_000 }],
  ["launch_app", { command: "true", timeout_ms: 30_000 }],
];
const CLEAR = /compositor|sway|Umbriel|Hyprland|No desktop/;

async function expectAllToWork(desktop, client) {
  const foot = await openRecordingFoot(desktop, client);
  for (const [tool, input] of QUICK) await client.ok(tool, input);
  await eventually(() => expect(foot.received()).toBe("a"));
  return foot;
}

function expectClearError({ text, isError }) {
  expect({ isError, text }).toEqual({ isError: true, text: expect.stringMatching(CLEAR) });
  expect(text).not.toContain("Unexpected");
}

test("a compositor killed during each kind of call gives clear errors, and its successor works", async () => {
  await using desktop = await startDesktop();
  await using client = await connect(desktop.env);
  const foot = await expectAllToWork(desktop, client);
  const running = LONG.map(([tool, input]) => client.call(tool, input));
  await until(() => foot.received().length > 5);
  process.kill(desktop.pid, "SIGKILL");
  for (const result of await Promise.all(running)) expectClearError(result);
  for (const [tool, input] of QUICK) expectClearError(await client.call(tool, input));
  await desktop.startCompositor();
  await expectAllToWork(desktop, client);
  await eventually(() =>
    expect(programsOn(desktop.folder).filter(({ name }) => /umbriel-mcp|exe/.test(name))).toHaveLength(2),
  );
});

test("a frozen compositor gives clear errors, and no input arrives late when it thaws", async () => {
  await using desktop = await startDesktop();
  await using client = await connect(desktop.env);
  const foot = await expectAllToWork(desktop, client);
  process.kill(desktop.pid, "SIGSTOP");
  const results = await Promise.all(QUICK.map(([tool, input]) => client.call(tool, input)));
  process.kill(desktop.pid, "SIGCONT");
  for (const result of results) expectClearError(result);
  await client.ok("type_text", { text: "b" });
  await eventually(() => expect(foot.received()).toBe("ab"));
  await client.ok("close_window", { window_id: foot.id });
  await expectAllToWork(desktop, client);
});

test("outputs that are rescaled or plugged in are followed", async () => {
  await using desktop = await startDesktop({ compositor: "sway" });
  await using client = await connect(desktop.env);
  const sway = (command) => expect(Bun.spawnSync(["swaymsg", command], { env: desktop.env }).exitCode).toBe(0);
  const probe = await openProbe(desktop, client);
  await client.ok("screenshot");
  const waiting = client.call("wait_for_text", { target: "never shown", timeout_ms: 1500 });
  sway("output HEADLESS-1 scale 2");
  await eventually(async () =>
    expect(corners(await screenshot(client), { x: 0, y: 0, w: 960, h: 540 })).toEqual(QUARTERS),
  );
  await client.ok("mouse_click", { x: 700, y: 400, window_id: probe.id });
  await eventually(() => expect(probe.events("button-press")).toMatchObject([{ x: 700, y: 400 }]));
  expect((await waiting).text).toStartWith("no match");

  sway("create_output");
  await eventually(() => client.ok("screenshot", { output: "HEADLESS-2" }));
});

test("an output that is unplugged ends a wait on it", async () => {
  // Headless sway cannot unplug an output, but a nested one loses one when its window closes.
  await using outer = await startDesktop({ compositor: "sway" });
  await using room = await connect(outer.env);
  const command = "WLR_BACKENDS=wayland WLR_WL_OUTPUTS=2 sway --unsupported-gpu --config /dev/null";
  await room.ok("launch_app", { command, timeout_ms: 30_000 });
  await using client = await connect({ XDG_RUNTIME_DIR: outer.folder, WAYLAND_DISPLAY: "wayland-2" });
  await eventually(() => client.ok("screenshot", { output: "WL-2" }));
  const watching = client.fails("wait_for_text", { target: "never shown", output: "WL-2", timeout_ms: 30_000 });
  await client.ok("screenshot");
  await room.ok("close_window", { match: "WL-2" });
  expect(await watching).toMatch(/no enabled output|ended the capture/);
  expect(await client.json("list_outputs")).toMatchObject([{ name: "WL-1" }]);
  await client.ok("screenshot");
  await client.ok("mouse_click", { x: (await client.json("list_outputs"))[0].position.x + 5, y: 5 });
});

test("a window that closes in the middle of an action ends it", async () => {
  await using desktop = await startDesktop();
  await using client = await connect(desktop.env);
  const { id } = await openFoot(desktop, client, "head -n 1");
  const waiting = client.fails("wait_for_text", { target: "never shown", window_id: id, timeout_ms: 30_000 });
  const text = `line\n${"x".repeat(2000)}`;
  expect(await client.fails("type_text", { text, window_id: id, delay_ms: 20 })).toContain(
    "The focus moved to no window",
  );
  expect(await waiting).toMatch(/No window has the id|has closed/);
});

test("50 calls at once all succeed", async () => {
  await using desktop = await startDesktop();
  await using client = await connect(desktop.env);
  const foot = await expectAllToWork(desktop, client);
  await Promise.all(Array.from({ length: 50 }, (_, index) => client.ok(...QUICK[index % QUICK.length])));
  await eventually(() => expect(foot.received()).toBe("a".repeat(7)));
});

test("3,000 mixed calls grow neither descriptors nor memory", async () => {
  await using desktop = await startDesktop();
  await using client = await connect(desktop.env);
  await expectAllToWork(desktop, client);
  const calls = [
    ...QUICK.slice(0, -1),
    ["type_text", { text: "é世" }],
    ["list_outputs", {}],
    ["get_active_window", {}],
  ];
  async function thousand() {
    let peak = 0;
    for (let index = 0; index < 1000; index++) {
      const [tool, input] = calls[index % calls.length];
      await client.ok(tool, tool === "clipboard_write" ? { text: `text ${index}` } : input);
      peak = Math.max(peak, residentMegabytes(client.pid));
    }
    return { peak, descriptors: readdirSync(`/proc/${client.pid}/fd`).length };
  }
  const rounds = [await thousand(), await thousand(), await thousand()];
  expect(rounds[2].descriptors).toBeLessThanOrEqual(rounds[0].descriptors);
  expect(rounds[2].peak).toBeLessThan(rounds[0].peak + 20);
  expect(Math.max(...rounds.map(({ peak }) => peak))).toBeLessThan(150);
}, 300_000);
