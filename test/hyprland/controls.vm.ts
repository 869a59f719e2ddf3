import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { connect, ROOT } from "../support/client";
import { hyprctl } from "../support/hyprland";
import { openProbe } from "../support/probe";
import { eventually, until } from "../support/until";
import { cellOf, sharedDesktop } from "../support/windows";

// What is particular to Hyprland, on the real one and with both kinds of config. scripts/test-hyprland runs this file.

const CONFIG = {
  lua: `
    hl.config({ binds = { workspace_back_and_forth = true } })
    hl.bind("SUPER + SHIFT + F", hl.dsp.window.float())
    hl.workspace_rule({ workspace = "8", monitor = "OUTPUT-2", on_created_empty = "touch $XDG_RUNTIME_DIR/ran" })`,
  classic: `
    binds:workspace_back_and_forth = true
    bind = SUPER SHIFT, F, togglefloating
    workspace = 8, monitor:OUTPUT-2, on-created-empty:touch $XDG_RUNTIME_DIR/ran`,
};

describe.each(["lua", "classic"])("with a %s config", (dialect) => {
  const on = sharedDesktop({ config: { hyprland: { ...CONFIG, dialect } } });
  const cells = async (windows) =>
    (await Promise.all(windows.map(on.seen))).map((window) => cellOf(window, 2, 2)).join(" ");

  test("each control changes the window that it names, which is not the focused one", async () => {
    const [named, other] = await on.open("named", "other");
    const act = async (tool, input = {}) => {
      await on.client.ok("focus_window", { window_id: other.id });
      expect(await on.client.ok(tool, { window_id: named.id, ...input })).toStartWith("confirmed");
      return on.seen(named);
    };
    expect(await act("resize_window", { edge: "right", delta: 0.1 })).toMatchObject({ x: 2, w: 956 + 192 });
    expect((await act("swap_windows", { other_id: other.id })).x).toBeGreaterThan(1000);
    const { x } = await on.seen(named);
    expect((await act("resize_window", { edge: "left", delta: 0.1 })).x).toBe(x - 192);
    expect(await on.client.fails("resize_window", { window_id: named.id, edge: "right", delta: 0.1 })).toContain(
      "edge",
    );
    expect(await act("toggle_fullscreen")).toMatchObject({ fullscreen: true });
    await on.client.ok("toggle_fullscreen", { window_id: named.id });
    const box = { x: -1200, y: 51, width: 401, height: 301 };
    expect(await act("place_window", { ...box, pin: true })).toMatchObject({
      x: -1200,
      y: 51,
      output: on.side,
    });
    expect(await act("resize_window", { edge: "up", delta: 0.05 })).toMatchObject({ y: 15, h: 337 });
    await act("place_window", { pin: false });
    expect(await act("move_window_to_workspace", { workspace: "a, b; é" })).toMatchObject({ visible: true });
    expect(await on.focusedWorkspace()).toMatchObject({ name: "a, b; é" });
    expect(await act("kill_window")).toBeUndefined();
    expect(await on.seen(other)).toMatchObject({ floating: false, fullscreen: false, workspace: other.workspace });
    expect(await on.client.ok("set_workspace_layout", { mode: "master" })).toStartWith("confirmed");
    await on.client.ok("set_workspace_layout", { mode: "dwindle" });
  });

  test("Hyprland takes every listed action", async () => {
    const [, { id }] = await on.open("a", "b");
    const window = `stableid:${id}`;
    const actions = `movefocus l | focuscurrentorlast | focusurgentorlast | cyclenext prev | focuswindow ${window}
      | swapwindow l | movewindow r | layoutmsg swapsplit | pseudo | pseudo ${window} | fullscreen 1 set | fullscreen 1
      | togglegroup | movefocus right | moveintogroup l | changegroupactive f | moveoutofgroup
      | focuswindow ${window} | togglefloating | settiled | setfloating ${window} | pin | pin ${window} | centerwindow
      | bringactivetotop | moveactive 5 -5 | resizeactive exact 500 400 | movewindowpixel exact 70 80,${window}
      | resizewindowpixel 20 20,${window} | movetoworkspacesilent special:pad,${window} | togglespecialworkspace pad
      | movetoworkspace 5,${window} | renameworkspace 5 five | movecurrentworkspacetomonitor ${on.side}
      | focusmonitor ${on.main} | workspace 6 | submap reset | dpms on`;
    for (const action of actions.split("|")) {
      const { text } = await on.client.call("run_action", { action });
      expect(`${action}: ${text}`).not.toMatch(/refused|not sent|Nothing was/);
    }
    expect(await on.seen({ id })).toMatchObject({ w: 520, h: 420, floating: true, output: on.side });
    expect(await on.workspaces()).toContainEqual(expect.objectContaining({ name: "five" }));
  });

  test("no-exec enters a workspace on its own output without running its program", async () => {
    const ran = join(on.desktop.folder, "ran");
    await using client = await connect(on.desktop.env, { args: ["--profile", "no-exec"] });
    expect(await client.fails("run_action", { action: "workspace 8" })).toContain("full profile");
    expect(await client.ok("switch_workspace", { workspace: 8 })).toStartWith("confirmed");
    expect(await client.ok("switch_workspace", { workspace: 8 })).toStartWith("unchanged");
    expect(await on.focusedWorkspace()).toMatchObject({ index: 8, output: on.side });
    await on.client.ok("launch_app", { command: "foot sleep 1000" });
    expect(existsSync(ran)).toBe(false);
    await on.client.ok("close_window");
    await client.ok("switch_workspace", { workspace: 2 });
    await on.client.call("run_action", { action: "workspace 8" });
    await until(() => existsSync(ran));
  });

  test("a chord fires the user's binding", async () => {
    const [window] = await on.open("bound");
    await on.client.ok("type_text", { text: "é世" });
    await on.client.ok("key_press", { keys: "super+shift+f" });
    await eventually(async () => expect(await on.seen(window)).toMatchObject({ floating: true }), 10_000);
  });

  test("no window has the keyboard while a launcher does", async () => {
    const [window] = await on.open("under");
    const namespace = dialect === "lua" ? "unheard-of" : "launcher";
    on.desktop.spawn(`exec /usr/bin/python3 ${join(ROOT, "test/programs/launcher.py")} ${namespace}`);
    await until(async () => (await on.client.json("get_active_window")) === null, 20_000);
    expect(await on.client.json("list_layers")).toMatchObject([{ namespace, layer: "overlay" }]);
    await on.client.fails("type_text", { text: "x", window_id: window.id });
  });

  test("a click just after a move lands where the window is going", async () => {
    const animate = (enabled) =>
      dialect === "lua"
        ? `eval hl.config({animations = {enabled = ${enabled}}})`
        : `keyword animations:enabled ${enabled}`;
    await using probe = await openProbe(on.desktop, on.client);
    expect(await hyprctl(on.desktop, animate(true))).toBe("ok");
    await on.client.ok("place_window", { x: 1200, y: 600, width: 500, height: 400 });
    await on.client.ok("mouse_click", { window_id: probe.id, x: 40, y: 30 });
    await hyprctl(on.desktop, animate(false));
    await eventually(() => expect(probe.events("button-press")).toMatchObject([{ x: 40, y: 30 }]), 10_000);
  });

  if (dialect === "classic") {
    test("a grid is made of floating windows", async () => {
      const windows = await on.open("a", "b");
      await on.client.ok("arrange_windows", { columns: 2, rows: 2, order: ["empty", ...windows.map(({ id }) => id)] });
      expect(await cells(windows)).toBe("1,2 2,1");
      expect(await on.windows()).toMatchObject([{ floating: true }, { floating: true }]);
    });
    return;
  }

  test("a tiled grid keeps its cells through a swap and a reload, and leaves with its windows", async () => {
    const windows = await on.open("a", "b");
    const [a, b] = windows.map(({ id }) => id);
    expect(await on.client.ok("arrange_windows", { columns: 2, rows: 2, order: ["empty", a, b] })).toContain("tiled");
    await on.client.ok("swap_windows", { window_id: a, other_id: b });
    expect(await hyprctl(on.desktop, "reload")).toBe("ok");
    await eventually(async () => expect(await cells(windows)).toBe("2,1 1,2"), 10_000);
    windows.push(...(await on.open("newcomer")));
    expect(await cells(windows)).toBe("2,1 1,2 1,1");
    for (const { id } of windows) await on.client.ok("close_window", { window_id: id });
    const [later] = await on.open("later");
    await eventually(async () => expect(await on.seen(later)).toMatchObject({ w: 1916, h: 1076 }), 10_000);
    expect(await on.focusedWorkspace()).toMatchObject({ layout: "dwindle" });
    expect(JSON.parse(await hyprctl(on.desktop, "j/configerrors"))).toEqual([""]);
  });
});
