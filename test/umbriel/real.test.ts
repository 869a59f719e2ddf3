import { afterEach, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { knownActions } from "../../src/compositors/umbriel/catalogue";
import { discover } from "../../src/desktop/discovery";
import { RunningDesktop } from "../../src/desktop/running-desktop";
import { connect } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openFoot, openRecordingFoot, recordingScript, textOf } from "../support/programs";
import { eventually, until } from "../support/until";

const LEFT = { x: -1280, y: 0, width: 1280, height: 720 };
const RIGHT = { x: 0, y: 0, width: 1920, height: 1080 };

let running = new AsyncDisposableStack();
afterEach(async () => {
  await running.disposeAsync();
  running = new AsyncDisposableStack();
});

async function start(config = "") {
  const plan = { compositor: "umbriel", outputs: [RIGHT, LEFT], config: { umbriel: config } };
  const desktop = running.use(await startDesktop(plan));
  const { compositor: umbriel } = running.use(await RunningDesktop.open(discover(desktop.env)));
  const seen = async (appId) => (await umbriel.windows()).find((window) => window.appId === appId);
  async function open(appIds, output = "HEADLESS-1", workspace = 1) {
    await umbriel.switchWorkspace({ workspace, output });
    for (const appId of appIds) {
      await umbriel.spawn(`exec foot --app-id=${appId} sleep 1000`);
      await until(async () => (await seen(appId))?.hasKeyboard);
    }
  }
  /** App ids, column by column. */
  async function strip() {
    const windows = (await umbriel.windows()).sort((a, b) => a.box.x - b.box.x || a.box.y - b.box.y);
    const columns = Map.groupBy(windows, ({ box }) => box.x).values();
    return [...columns].map((column) => column.map(({ appId }) => appId).join("")).join(" ");
  }
  return { umbriel, seen, open, strip };
}

/** A terminal whose `presses()` are the cells that were clicked. */
async function openMouseFoot(desktop, client, appId) {
  const path = join(desktop.home, appId);
  const window = await openFoot(desktop, client, `printf '\\033[?1000h\\033[?1006h'; ${recordingScript(path)}`, {
    appId,
  });
  await until(() => existsSync(path));
  return { ...window, presses: () => textOf(path).match(/\d+;\d+M/g) ?? [] };
}

describe.skipIf(!process.env.UMBRIEL_BIN)("a real Umbriel (set UMBRIEL_BIN)", () => {
  test.each([false, true])("acts on the other monitor's window alone (back_and_forth %p)", async (backAndForth) => {
    const { umbriel, seen, open } = await start(`[workspaces]\nback_and_forth = ${backAndForth}`);
    await open(["earlier"], "HEADLESS-2");
    await open(["far"], "HEADLESS-2", 2);
    await open(["near"]);
    const { box } = await seen("far");
    for (const [act, expected] of [
      [(far) => umbriel.resize(far, "right", 0.2), { box: { width: expect.closeTo(box.width + 254, -1.5) } }],
      [(far) => umbriel.setFullscreen(far, true), { fullscreen: true, box: LEFT }],
      [(far) => umbriel.setFullscreen(far, false), { fullscreen: false }],
      [(far) => umbriel.setFloating(far, true), { floating: true }],
    ]) {
      await umbriel.switchWorkspace({ workspace: 1, output: "HEADLESS-1" });
      await act(await seen("far"));
      await eventually(async () => expect(await seen("far")).toMatchObject({ ...expected, output: "HEADLESS-2" }));
    }
    expect(await seen("near")).toMatchObject({
      floating: false,
      fullscreen: false,
      box: { width: 944 },
      visible: true,
    });
    expect(await seen("earlier")).toMatchObject({ floating: false, fullscreen: false, visible: false });
  });

  test("moves a window between monitors, and follows workspaces as they are renumbered", async () => {
    const { umbriel, seen, open } = await start();
    await open(["a"]);
    await open(["b"], "HEADLESS-1", 2);
    await umbriel.moveToWorkspace(await seen("a"), { workspace: 1, output: "HEADLESS-2" });
    await umbriel.focus(await seen("b"), false);
    expect(await seen("a")).toMatchObject({ output: "HEADLESS-2", visible: true });
    const { workspaceId: id } = await seen("b");
    await eventually(async () =>
      expect(await umbriel.workspaces()).toContainEqual(expect.objectContaining({ id, index: 1 })),
    );
  });

  test("tiles and swaps", async () => {
    const { umbriel, seen, open, strip } = await start();
    await open([..."abcd"]);
    await umbriel.swap(await seen("d"), await seen("a"));
    await eventually(async () => expect(await strip()).toBe("d b c a"));
    await umbriel.setFloating(await seen("c"), true);
    const workspace = (await umbriel.workspaces()).find(({ focused }) => focused);
    const cells = await Promise.all([..."abcd"].map(seen));
    expect(await umbriel.tile(workspace, { layout: "grid", columns: 2, rows: 2, cells })).toBe(true);
    await eventually(async () => {
      expect(await strip()).toBe("ac bd");
      expect((await seen("d")).box).toEqual({ x: 966, y: 546, width: 944, height: 524 });
    });
    await umbriel.swap(await seen("b"), await seen("d"));
    await eventually(async () => expect(await strip()).toBe("ac db"));
    await umbriel.swap(await seen("c"), await seen("d"));
    await eventually(async () => expect(await strip()).toBe("ad cb"));
  });

  test("swaps in the dwindle layout", async () => {
    const { umbriel, seen, open, strip } = await start('[layout]\nmode = "dwindle"');
    await open([..."abc"]);
    for (const [first, second, before, after] of [
      ["a", "c", "a bc", "c ba"],
      ["a", "b", "c ba", "c ab"],
    ]) {
      await eventually(async () => expect(await strip()).toBe(before));
      await umbriel.swap(await seen(first), await seen(second));
      await eventually(async () => expect(await strip()).toBe(after));
    }
  });

  test("a click straight after a scroll of the strip reaches the window it was meant for", async () => {
    await using desktop = await startDesktop({ compositor: "umbriel" });
    await using client = await connect(desktop.env);
    const windows = [];
    for (const name of "abcd") windows.push(await openMouseFoot(desktop, client, name));
    const [a, b, c, d] = windows;
    for (const { id } of [a, d, a, d]) {
      await client.ok("focus_window", { window_id: id });
      await client.ok("mouse_click", { window_id: id, x: 4, y: 4 });
    }
    await client.ok("focus_window", { window_id: b.id, warp_cursor: true });
    await client.ok("mouse_click");
    await until(() => b.presses().length === 1);
    expect([a, c, d].map(({ presses }) => presses().join(" "))).toEqual(["1;1M 1;1M", "", "1;1M 1;1M"]);
  });

  test("a window that opens floating is where it is said to be", async () => {
    const config = { umbriel: '[[window_rule]]\nmatch.app_id = "dialog"\ndefault_floating = true' };
    await using desktop = await startDesktop({ compositor: "umbriel", outputs: [RIGHT, LEFT], config });
    await using client = await connect(desktop.env);
    await client.ok("switch_workspace", { workspace: 1, output: "HEADLESS-2" });
    const dialog = await openMouseFoot(desktop, client, "dialog");
    expect(dialog).toMatchObject({ floating: true, output: "HEADLESS-2" });
    await client.ok("mouse_click", { window_id: dialog.id, x: 3, y: 3 });
    await eventually(() => expect(dialog.presses()).toEqual(["1;1M"]));
  });

  test("keys reach a window that was focused while the seat had no keyboard", async () => {
    await using desktop = await startDesktop({ compositor: "umbriel" });
    const feet = [];
    for (const text of ["first", "second"]) {
      await using client = await connect(desktop.env);
      feet.push(await openRecordingFoot(desktop, client));
      await client.ok("type_text", { text });
    }
    await eventually(() => expect(feet.map(({ received }) => received())).toEqual(["first", "second"]));
  });

  test("a change to a scratchpad window never reaches the window beneath it", async () => {
    const { umbriel, seen, open } = await start();
    await open(["beneath", "pad"]);
    for (const text of ["window-move-to-scratchpad", "scratchpad-toggle"])
      await (await umbriel.parseAction(text)).send();
    await until(async () => (await seen("pad")).hasKeyboard);
    await umbriel
      .setFullscreen(await seen("pad"), true)
      .catch((error) => expect(error.message).toContain("scratchpad"));
    await umbriel.focus(await seen("beneath"), false);
    await umbriel.settle();
    expect(await seen("beneath")).toMatchObject({ fullscreen: false });
  });

  test("lists only actions that the catalogue knows", async () => {
    const { umbriel } = await start();
    const names = (await umbriel.listActions()).map(({ usage }) => usage.split(/[: ]/)[0]);
    expect(names).toContain("window-close");
    expect(names.filter((name) => !knownActions().has(name))).toEqual([]);
  });
});
