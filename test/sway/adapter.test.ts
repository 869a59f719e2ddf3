import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { Failure } from "../../src/base/failure";
import { shellCommand } from "../../src/base/program";
import { createSway } from "../../src/compositors/sway";
import { connect } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openFoot, recordingScript, textOf, uniqueName } from "../support/programs";
import { eventually, until } from "../support/until";
import { sharedDesktop } from "../support/windows";

const config = { sway: "workspace_auto_back_and_forth yes\nset $mod Mod4\ndefault_border normal 3\ngaps inner 10" };
const on = sharedDesktop({ compositor: "sway", config });
const adapter = (desktop = on.desktop) => createSway({ socketPath: desktop.env.SWAYSOCK, env: desktop.env });

const AWKWARD = [..."\"';,\n\\$[]{}#%`*- \té😀", "$mod", "exec ", "kill", "a"];
const samples = (count) => fc.sample(fc.string({ unit: fc.constantFrom(...AWKWARD) }), { seed: 5, numRuns: count });

describe("users' text stays text", () => {
  test("a shell command arrives byte for byte", async () => {
    using sway = adapter();
    const cases = samples(60).map((text) => ({ text, path: join(on.desktop.home, uniqueName("text")) }));
    for (const { text, path } of cases) await sway.spawn(`${shellCommand(["printf", "<%s>", text])} > ${path}`);
    for (const { text, path } of cases) await eventually(() => expect(textOf(path)).toBe(`<${text}>`), 10_000);
  });

  test("a workspace gets exactly its name, or is refused", async () => {
    using sway = adapter();
    let named = 0;
    for (const workspace of [...samples(400), "next", "Output", "$mod", "a; exit", 'say "a, b"', "it's"]) {
      const refusal = await sway.switchWorkspace({ workspace }).catch((error) => error);
      if (refusal) expect(refusal.message).toContain("Nothing was done");
      else expect((await sway.workspaces()).find(({ focused }) => focused).name).toBe(workspace);
      if (!refusal) named++;
    }
    expect(named).toBeGreaterThan(100);
  });

  test("an action that passes for safe starts nothing and closes nothing", async () => {
    const [window] = await on.open("kept");
    using sway = adapter();
    const [canary, last] = ["canary", "last"].map((name) => join(on.desktop.home, uniqueName(name)));
    const pieces = fc.constantFrom(..."\"';,\n\\ ", '\\"', "$mod", ` exec touch ${canary} `, " kill ");
    let sent = 0;
    for (const rest of fc.sample(fc.string({ unit: pieces }), { seed: 6, numRuns: 1500 })) {
      const action = await sway.parseAction(`mark ${rest}`).catch(() => undefined);
      if (action?.effect !== "safe") continue;
      await action.send().catch((error) => expect(error).toBeInstanceOf(Failure));
      sent++;
    }
    await sway.spawn(`touch ${last}`);
    await until(() => existsSync(last));
    expect([sent > 100, existsSync(canary), (await on.seen(window)).id]).toEqual([true, false, window.id]);
  });
});

describe("workspaces", () => {
  test("names are made on demand and found in any case; one on another output is not pulled over", async () => {
    await on.client.ok("switch_workspace", { workspace: "Web mail", output: on.side });
    await on.open("mail");
    await on.goTo(on.main);
    expect(await on.client.fails("switch_workspace", { workspace: "Web mail", output: on.main })).toContain(on.side);
    expect(await on.client.ok("switch_workspace", { workspace: "web MAIL" })).toEndWith(`"Web mail" of ${on.side}.`);
  });

  test("a scratchpad window is minimized, and focusing it brings it back", async () => {
    const [window] = await on.open("scratch");
    await on.client.ok("run_action", { action: "move scratchpad" });
    expect(await on.seen(window)).toMatchObject({ minimized: true, visible: false, output: "" });
    await on.client.ok("focus_window", { match: "scratch" });
    expect(await on.seen(window)).toMatchObject({ minimized: false, visible: true });
  });
});

test("a grid is built from nested tabs, and placing keeps the border and its title bar", async () => {
  const [a] = await on.open("a", "b");
  await on.client.ok("set_workspace_layout", { mode: "tabbed" });
  await on.client.call("run_action", { action: "split v" });
  await on.open("c", "d");
  expect(await on.client.ok("arrange_windows")).toMatch(/^confirmed: 2x2 grid .*tiled/);
  await on.client.ok("place_window", { window_id: a.id, x: 300, y: 200, width: 640, height: 480 });
  const detail = (await on.client.json("list_windows", { detail: true })).find(({ id }) => id === a.id);
  expect(detail).toMatchObject({ x: 300, y: 200, border: "normal", current_border_width: 3, marks: [] });
});

test("a grid made from tabs has no tab bar left", async () => {
  await on.open("a", "b");
  await on.client.ok("set_workspace_layout", { mode: "tabbed" });
  await on.client.ok("arrange_windows");
  expect(await on.focusedWorkspace()).toMatchObject({ layout: "splith" });
});

describe("sizing", () => {
  test("a window that draws its own border keeps it, and its refusal of a size is seen", async () => {
    const { id } = await openFoot(on.desktop, on.client, "sleep 1000", {
      options: ["--override=csd.preferred=client"],
    });
    await on.client.ok("place_window", { window_id: id, position: "top_left" });
    const [detail] = await on.client.json("list_windows", { detail: true });
    expect(detail).toMatchObject({ border: "csd", current_border_width: 3 });
    const framed = await on.openStubborn("framed");
    const size = (side) =>
      on.client.call("place_window", { window_id: framed.id, position: "center", width: side, height: side });
    // Under load it may answer later than the time it is given.
    await eventually(async () => {
      await size(700);
      expect((await size(200)).text).toMatch(/^not_confirmed: .*now floating, 4\d\dx/);
    });
  });

  test("an edge stops at the output's, and a tiled window says what holds it", async () => {
    const [window] = await on.open("sized");
    expect(await on.client.fails("resize_window", { edge: "left", delta: 0.1 })).toContain("no neighbour");
    await on.client.ok("place_window", { x: 100, y: 100, width: 400, height: 300 });
    await on.client.ok("resize_window", { edge: "left", delta: 0.9 });
    expect(await on.seen(window)).toMatchObject({ x: 0, output: on.main });
    await on.client.ok("toggle_fullscreen");
    expect(await on.client.fails("resize_window", { edge: "left", delta: 0.1 })).toContain("is fullscreen");
  });
});

describe("a window's box is where its content is", () => {
  /** A terminal that reports clicks in pixels from its corner. */
  async function openReporting() {
    const path = join(on.desktop.home, uniqueName("clicks"));
    const script = `printf '\\033[?1000h\\033[?1016h'; ${recordingScript(path)}`;
    const window = await openFoot(on.desktop, on.client, script, { options: ["--override=pad=0x0"] });
    await until(() => existsSync(path));
    return { ...window, lastClick: () => /(\d+;\d+)m$/.exec(textOf(path))?.[1] };
  }

  test.each(
    [
      ["border normal 3"],
      ["border pixel 7"],
      ["border none"],
      ["border pixel 7", "layout tabbed"],
      ["border normal 3", "layout stacking"],
      ["border pixel 7", "fullscreen enable"],
      ["border normal 3", "floating enable"],
      ["border pixel 7", "hide_edge_borders both"],
    ].map((commands) => [commands.join("; ")]),
  )("%s", async (commands) => {
    await on.open("other");
    const window = await openReporting();
    const sway = (text) => Bun.spawnSync(["swaymsg", text], { env: on.desktop.env });
    sway(`hide_edge_borders none; ${commands}`);
    await eventually(async () => {
      await on.client.ok("mouse_click", { window_id: window.id, x: 40, y: 60 });
      expect(await until(window.lastClick, 1000)).toBe("41;61");
    }, 10_000);
  });
});

test("kill on a container, which would close every window in it, is refused", async () => {
  await on.open("a", "b");
  await on.client.ok("run_action", { action: "focus parent" });
  expect(await on.client.fails("run_action", { action: "kill" })).toContain("exactly one window");
  expect(await on.windows()).toHaveLength(2);
});

test("what sway lacks is said, and its last output stays on", async () => {
  expect(await on.client.fails("toggle_overview")).toContain("sway has no overview");
  await using desktop = await startDesktop({ compositor: "sway" });
  await using client = await connect(desktop.env);
  for (const action of ["output HEADLESS-1 disable", "output * dpms off", "output - toggle"]) {
    expect(await client.fails("run_action", { action })).toContain("the last output");
  }
});

test("a frozen sway times out, late replies are not mistaken for new ones, and a dead one is named", async () => {
  await using desktop = await startDesktop({ compositor: "sway" });
  using sway = adapter(desktop);
  await sway.windows();
  process.kill(desktop.pid, "SIGSTOP");
  const outcomes = await Promise.allSettled([sway.windows(), sway.outputs(), sway.watch(() => {})]);
  for (const { reason } of outcomes) expect(reason.message).toContain("may be frozen");
  process.kill(desktop.pid, "SIGCONT");
  expect(await sway.workspaces()).toMatchObject([{ name: "1" }]);
  process.kill(desktop.pid, "SIGKILL");
  await until(() => !desktop.running);
  await expect(sway.windows()).rejects.toThrow("Is it still running?");
});

test("verdicts and cancelled waits leave no connection open", async () => {
  const window = await openFoot(on.desktop, on.client);
  const descriptors = () => readdirSync(`/proc/${on.client.pid}/fd`).length;
  const before = descriptors();
  for (let run = 0; run < 20; run++) {
    await on.client.ok("toggle_floating", { window_id: window.id });
    const signal = AbortSignal.timeout(10);
    await expect(on.client.call("wait_for_window", { timeout_ms: 200_000 }, { signal })).rejects.toThrow();
  }
  await eventually(() => expect(descriptors()).toBeLessThanOrEqual(before));
});
