import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/client";
import { COMPOSITOR } from "../support/desktop";
import { openFoot, uniqueName } from "../support/programs";
import { eventually, until } from "../support/until";
import { lacks, SIDE, sharedDesktop } from "../support/windows";

const on = sharedDesktop();

describe("choosing a window", () => {
  test("match takes part of an app id or title in any case, and lists several rather than guessing", async () => {
    const [notes, notebook] = await on.open("notes", "notebook");
    const titled = await openFoot(on.desktop, on.client, "sleep 1000", { options: ["--title=Übung 7"] });
    const refusal = await on.client.fails("close_window", { match: "NOTE" });
    expect(refusal).toContain("fits 2 windows");
    for (const { id } of [notes, notebook]) expect(refusal).toContain(`window ${id} `);
    expect(await on.client.ok("close_window", { match: "übung" })).toContain(`window ${titled.id} `);
    expect((await on.windows()).map(({ app_id }) => app_id).sort()).toEqual(["notebook", "notes"]);
  });

  test("a bad target never falls back to the focused window", async () => {
    const [window] = await on.open("kept");
    for (const [target, reason] of [
      [{ window_id: "" }, "blank"],
      [{ window_id: "999999" }, "No window has the id"],
      [{ match: "absent" }, "in its app id or title"],
      [{ window_id: window.id, match: "kept" }, "not both"],
      [{ id: window.id }, "window_id"],
      [{ window_id: "self" }, "ancestor"],
    ]) {
      for (const tool of ["close_window", "kill_window"]) expect(await on.client.fails(tool, target)).toContain(reason);
    }
    expect(await on.seen(window)).toBeDefined();
  });
});

describe("focus_window", () => {
  test("moves the keyboard, says from where, and is unchanged the second time", async () => {
    const [first, second] = await on.open("first", "second");
    expect(await on.client.ok("focus_window", { window_id: first.id })).toMatch(
      new RegExp(`^confirmed: the keyboard was with window ${second.id} .*now with window ${first.id} `),
    );
    expect((await on.client.json("get_active_window")).id).toBe(first.id);
    expect(await on.client.ok("focus_window", { window_id: first.id, warp_cursor: true })).toStartWith("unchanged");
  });

  test("shows the workspace of a hidden window", async () => {
    const [window] = await on.open("hidden");
    await on.client.ok("switch_workspace", { workspace: "next_empty" });
    await on.open("other");
    expect(await on.client.ok("focus_window", { window_id: window.id })).toStartWith("confirmed");
    expect(await on.seen(window)).toMatchObject({ visible: true, has_keyboard_focus: true });
  });
});

describe("closing", () => {
  test("closes the focused window alone, and has none to close afterwards", async () => {
    const [first, second] = await on.open("first", "second");
    expect(await on.client.ok("close_window")).toStartWith(`confirmed: window ${second.id} `);
    expect((await on.windows()).map(({ id }) => id)).toEqual([first.id]);
    await on.client.ok("close_window", { window_id: first.id });
    expect(await on.client.fails("close_window")).toContain("No window has the keyboard");
  });

  test("names the dialog that a close raises, and asks only once", async () => {
    const window = await on.openStubborn("dialog");
    expect(await on.client.fails("close_window", { window_id: window.id })).toMatch(
      /^not_confirmed: .* still open\. It raised a dialog.*"Save changes\?"/,
    );
    expect(await on.windows()).toHaveLength(2);
  });

  test("a close that is ignored is not confirmed", async () => {
    const window = await on.openStubborn("silent");
    expect(await on.client.fails("close_window", { window_id: window.id })).toMatch(/^not_confirmed: .* still open/);
  });

  test.skipIf(lacks("window-kill"))("a kill names the other windows that it takes", async () => {
    const [bystander] = await on.open("bystander");
    const window = await on.openStubborn("family");
    await until(async () => (await on.windows()).length === 4);
    const text = await on.client.ok("kill_window", { window_id: window.id });
    expect(text).toStartWith("confirmed");
    for (const title of ["Second", "Third"]) expect(text.split("took with it")[1]).toContain(title);
    expect((await on.windows()).map(({ id }) => id)).toEqual([bystander.id]);
  });
});

describe("toggles", () => {
  test.each(["fullscreen", "floating"])("%s flips, or takes a wanted state", async (key) => {
    const [window] = await on.open("toggled");
    const state = key === "floating" ? key : "tiled and fullscreen";
    expect(await on.client.ok(`toggle_${key}`)).toMatch(new RegExp(`^confirmed: .* was tiled; now ${state}\\.$`));
    expect(await on.client.ok(`toggle_${key}`, { state: true })).toStartWith("unchanged");
    expect((await on.seen(window))[key]).toBe(true);
    expect(await on.client.ok(`toggle_${key}`)).toEndWith(`was ${state}; now tiled.`);
    expect(await on.client.ok(`toggle_${key}`, { state: false })).toStartWith("unchanged");
  });

  test("with two monitors only the named window is touched", async () => {
    await on.goTo(on.side);
    const [far] = await on.open("far");
    await on.goTo(on.main);
    const [near] = await on.open("near");
    for (const key of ["floating", "fullscreen"]) {
      await on.goTo(on.main);
      await on.client.ok(`toggle_${key}`, { match: "far" });
      expect(await on.seen(far)).toMatchObject({ [key]: true, output: on.side });
      expect(await on.seen(near)).toMatchObject({ floating: false, fullscreen: false, output: on.main });
    }
    await eventually(async () => expect(await on.seen(far)).toMatchObject({ x: SIDE.x, w: SIDE.width }));
  });

  test.skipIf(COMPOSITOR !== "umbriel")("Umbriel's overview opens and closes", async () => {
    expect(await on.client.ok("toggle_overview")).toBe("confirmed: the overview was closed; now open.");
    expect(await on.client.ok("toggle_overview", { state: true })).toStartWith("unchanged");
    expect(await on.client.ok("toggle_overview")).toBe("confirmed: the overview was open; now closed.");
  });
});

describe("workspaces", () => {
  test("switches by next_empty and by number, and stays when already there", async () => {
    const [window] = await on.open("stays");
    const home = await on.focusedWorkspace();
    expect(await on.client.ok("switch_workspace", { workspace: "next_empty" })).toStartWith("confirmed");
    expect(await on.focusedWorkspace()).toMatchObject({ output: on.main });
    expect(await on.seen(window)).toMatchObject({ visible: false });
    expect(await on.client.ok("switch_workspace", { workspace: home.index })).toStartWith("confirmed");
    expect(await on.client.ok("switch_workspace", { workspace: home.index })).toStartWith("unchanged");
    expect(await on.seen(window)).toMatchObject({ visible: true });
  });

  test("moves the named window, not the focused one, and follows it", async () => {
    const [moved, left] = await on.open("moved", "left");
    const text = await on.client.ok("move_window_to_workspace", { workspace: "next_empty", match: "moved" });
    expect(text).toStartWith(`confirmed: window ${moved.id} `);
    const { id } = await on.focusedWorkspace();
    expect(await on.seen(moved)).toMatchObject({ workspace: id, visible: true });
    expect(await on.seen(left)).toMatchObject({ workspace: left.workspace, visible: false });
  });

  test("a move is confirmed even when its workspace then takes the old one's number", async () => {
    await on.open("alone");
    expect(await on.client.ok("move_window_to_workspace", { workspace: "next_empty" })).toStartWith("confirmed");
  });

  test("moves a window to another output, and refuses one that does not exist", async () => {
    const [window] = await on.open("mover");
    const refusal = await on.client.fails("move_window_to_workspace", { workspace: "1", output: "DP-9" });
    expect(refusal).toContain(on.side);
    await on.client.ok("move_window_to_workspace", { workspace: "next_empty", output: on.side });
    expect(await on.seen(window)).toMatchObject({ output: on.side, visible: true });
  });

  test.skipIf(lacks("window-kill"))("sets a layout, and names the valid ones for a wrong word", async () => {
    const [mode, usual] = { sway: ["tabbed", "splith"], hyprland: ["master", "dwindle"] }[COMPOSITOR] ?? [
      "master",
      "scrolling",
    ];
    const [, second] = await on.open("first", "second");
    expect(await on.client.ok("set_workspace_layout", { mode: mode.toUpperCase() })).toMatch(/^confirmed/);
    expect((await on.focusedWorkspace()).layout).toBe(mode);
    expect(await on.seen(second)).toMatchObject({ has_keyboard_focus: true });
    expect(await on.client.ok("set_workspace_layout", { mode })).toStartWith("unchanged");
    expect(await on.client.fails("set_workspace_layout", { mode: "spiral" })).toContain(usual);
    await on.client.ok("set_workspace_layout", { mode: usual });
  });
});

describe("wait_for_window", () => {
  test("sees a window open, take a title and close", async () => {
    const go = join(on.desktop.home, uniqueName("go"));
    const opening = on.client.ok("wait_for_window", { match: "awaited", timeout_ms: 60_000 });
    const script = `until [ -e ${go} ]; do sleep 0.05; done; printf '\\033]2;Build finished\\007'; sleep 1000`;
    const window = await openFoot(on.desktop, on.client, script, { appId: "awaited" });
    expect(await opening).toMatch(new RegExp(`^open(ed)?: window ${window.id} `));

    const wait = { window_id: window.id, timeout_ms: 60_000 };
    const titled = on.client.ok("wait_for_window", { ...wait, until: "title", title: "finished" });
    writeFileSync(go, "");
    expect(await titled).toMatch(/^titled: .*"Build finished"/);

    const closing = on.client.ok("wait_for_window", { ...wait, until: "close" });
    await on.client.ok("close_window", { window_id: window.id });
    expect(await closing).toStartWith("closed: ");
  });

  test("with no target only a new window counts, and running out of time is no error", async () => {
    await on.open("old");
    await using reader = await connect(on.desktop.env, { args: ["--profile", "read-only"] });
    expect(await reader.ok("wait_for_window", { timeout_ms: 50 })).toMatch(/^no match after 50 ms: .*"old"/);
    expect(await reader.ok("wait_for_window", { match: "old", until: "close", timeout_ms: 0 })).toContain("still");
    expect(await reader.fails("close_window")).toContain("no-exec");
  });

  test("a window that loses the title it was found by has not closed", async () => {
    const go = join(on.desktop.home, uniqueName("go"));
    const script = `until [ -e ${go} ]; do sleep 0.05; done; printf '\\033]2;Saved\\007'; sleep 1000`;
    const window = await openFoot(on.desktop, on.client, script, { options: ["--title=Untitled"] });
    const closing = on.client.ok("wait_for_window", { match: "Untitled", until: "close", timeout_ms: 1500 });
    await on.windows();
    writeFileSync(go, "");
    expect(await closing).toMatch(new RegExp(`^no match .*still open: window ${window.id} `));
  });

  test("a window that closes during a wait for its title ends the wait", async () => {
    const [window] = await on.open("leaves");
    const waiting = on.client.fails("wait_for_window", { window_id: window.id, until: "title", title: "never" });
    await on.client.ok("close_window", { window_id: window.id });
    expect(await waiting).toMatch(/has closed|No window has the id/);
  });
});
