import { afterEach, describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/client";
import { ERAS, startStandIn } from "../support/umbriel-stand-in";

const OUTPUTS = [
  { name: "DP-1", panel: 32 },
  { name: "DP-2", x: -1280, width: 1280, height: 720 },
];

let running = new AsyncDisposableStack();
afterEach(async () => {
  await running.disposeAsync();
  running = new AsyncDisposableStack();
});

/** The `umbriel` on its PATH prints a list of actions, and keeps its arguments for `commandLine`. */
async function start(era, args = []) {
  const standIn = running.use(await startStandIn(era, OUTPUTS));
  const { HOME, PATH } = standIn.env;
  const help = "Available actions:\n\nWindows\n  window-close [<window-id>]  Ask it to go\n  window-center  Centre it";
  writeFileSync(join(HOME, "umbriel"), `#!/bin/sh\nprintf '[%s]' "$@" > "$0.log"\necho '${help}'`, { mode: 0o755 });
  const client = running.use(await connect({ ...standIn.env, PATH: `${HOME}:${PATH}` }, { args }));
  return { standIn, model: standIn.model, client, commandLine: () => readFileSync(join(HOME, "umbriel.log"), "utf8") };
}

describe.each(ERAS)("%s Umbriel through MCP", (era) => {
  test("lists, focuses, floats, moves and closes windows", async () => {
    const { standIn, model, client } = await start(era);
    const far = model.open("far", { workspace: model.outputs[1].shown });
    const near = model.open("near");
    standIn.publish();
    expect(await client.json("list_windows")).toMatchObject([
      { app_id: "near", output: "DP-1", has_keyboard_focus: true, on_screen: "fully" },
      { app_id: "far", output: "DP-2", has_keyboard_focus: false, on_screen: "fully" },
    ]);
    for (const [tool, input] of [
      ["focus_window", { match: "far" }],
      ["toggle_fullscreen", { match: "far" }],
      ["toggle_floating", { match: "near" }],
      ["move_window_to_workspace", { match: "near", workspace: "next_empty", output: "DP-2" }],
      ["switch_workspace", { workspace: 1, output: "DP-2" }],
      ["toggle_overview", {}],
      ["close_window", { match: "far" }],
    ]) {
      expect(await client.ok(tool, input)).toStartWith("confirmed");
    }
    expect(far.fullscreen).toBe(true);
    expect(model.windows).toEqual([near]);
    expect(near).toMatchObject({ float: {}, workspace: { id: "DP-2:2" } });
    expect(near.fullscreen).toBeUndefined();
  });

  test("under no-exec nothing that could start a program reaches the socket", async () => {
    const { standIn, client } = await start(era, ["--profile", "no-exec"]);
    for (const action of [
      "spawn:sh",
      " spawn\tsh",
      "Spawn sh",
      '"spawn" sh',
      "overview-open\nspawn:sh",
      "scratchpad-toggle",
      "config-reload",
      "run-anything sh",
      "session-quit:skip-confirmation",
      'workspace-switch \'x","action":"spawn","command":"sh\'',
    ]) {
      await client.fails("run_action", { action });
    }
    await client.fails("switch_workspace", { workspace: "1\nspawn:sh" });
    expect(standIn.actions).toEqual([]);
    await client.call("run_action", { action: "overview-open" });
    expect(standIn.actions).toEqual([{ name: "overview-open" }]);
  });

  test("answers fifty calls at once", async () => {
    const { model, client } = await start(era);
    model.open("a");
    const lists = await Promise.all(Array.from({ length: 50 }, () => client.json("list_windows")));
    expect(lists.map((list) => list.length)).toEqual(Array(50).fill(1));
  });
});

describe("typed Umbriel through MCP", () => {
  test("places, pins, arranges sparsely and kills", async () => {
    const { model, client } = await start("typed");
    const [first, second] = [model.open("first"), model.open("second")];
    await client.ok("arrange_windows", { columns: 2, rows: 2, order: ["empty", first.id, second.id] });
    expect([first.float.x > 960, first.float.y < 100, second.float.x < 100, second.float.y > 540]).not.toContain(false);
    await client.ok("place_window", { match: "first", position: "top_left", width: 500, height: 300, pin: true });
    expect(first).toMatchObject({ float: { x: 16, y: 48, width: 500, height: 300 }, pinned: true });
    await client.ok("resize_window", { match: "first", edge: "down", delta: 0.25 });
    expect(first.float.height).toBe(562);
    await client.ok("kill_window", { match: "second" });
    expect(model.windows).toEqual([first]);
    expect(await client.ok("set_workspace_layout", { mode: "Floating" })).toEndWith("now stacking.");
  });

  test("refuses to darken the last lit output, under any of its names", async () => {
    const { standIn, model, client } = await start("typed");
    model.outputs[0].powered = false;
    for (const action of ["dpms-off", "dpms-off:DP-2", "output-disable 'Stand-in Monitor DP-2'"]) {
      expect(await client.fails("run_action", { action })).toContain("enable_dangerous");
    }
    expect(standIn.actions).toEqual([]);
  });

  test("asks the command line for the list of actions, and for one newer than the server", async () => {
    const { client, commandLine } = await start("typed");
    expect(await client.ok("list_actions", { filter: "go" })).toContain("window-close [<window-id>]");
    expect(commandLine()).toBe("[msg][--help]");
    await client.call("run_action", { action: "window-wobble 'a b' --hard $HOME" });
    expect(commandLine()).toBe("[msg][window-wobble][a b][--hard][$HOME]");
  });
});
