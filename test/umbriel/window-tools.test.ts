import { describe, expect, test } from "bun:test";
import { connect } from "../support/client";
import { startStandIn } from "../support/umbriel-stand-in";

const OUTPUTS = [
  { name: "DP-1", panel: 30 },
  { name: "DP-2", x: 1920, width: 1280, height: 720 },
];

// What the early Umbriel that can run in tests is unable to do.
describe("window tools on the stand-in for the newest Umbriel", () => {
  async function start(era = "typed") {
    const stack = new AsyncDisposableStack();
    const { model, env, actions } = stack.use(await startStandIn(era, OUTPUTS));
    const far = model.open("far", { workspace: model.output("DP-2").shown });
    const near = model.open("near");
    const client = stack.use(await connect(env));
    const seen = async (appId) => (await client.json("list_windows", { app_id: appId }))[0];
    return Object.assign(stack, { model, actions, client, seen, far, near });
  }

  test("places and pins a window of the other monitor below the panel", async () => {
    await using on = await start();
    await on.client.ok("place_window", { match: "far", position: "top_left", output: "DP-1", pin: true });
    expect(await on.seen("far")).toMatchObject({ output: "DP-1", x: 16, y: 46, floating: true });
    expect([on.far.pinned, on.near.float]).toEqual([true, undefined]);
  });

  test("a number means the position on the window's own output", async () => {
    await using on = await start();
    await on.client.ok("move_window_to_workspace", { match: "far", workspace: 2 });
    expect(await on.seen("far")).toMatchObject({ output: "DP-2" });
    expect(await on.client.fails("switch_workspace", { workspace: 9 })).toContain("no workspace 9");
  });

  test("kills the named window, and sets a layout", async () => {
    await using on = await start();
    await on.client.ok("kill_window", { match: "far" });
    expect(on.model.windows).toEqual([on.near]);
    expect(await on.client.ok("set_workspace_layout", { mode: "Floating" })).toEndWith("was scrolling; now stacking.");
  });

  test("turns off one output, but not the last", async () => {
    await using on = await start();
    await on.client.call("run_action", { action: "dpms-off:DP-2" });
    on.model.output("DP-2").powered = false;
    for (const action of ["dpms-off:DP-1", "dpms-off", "output-disable:DP-1"]) {
      expect(await on.client.fails("run_action", { action })).toContain("enable_dangerous");
    }
    expect(on.actions).toEqual([{ name: "dpms-off", output: "DP-2" }]);
  });

  test("turns off no output where it cannot tell which are lit", async () => {
    await using on = await start("mid");
    expect(await on.client.fails("run_action", { action: "dpms-off:DP-2" })).toContain("enable_dangerous");
  });
});
