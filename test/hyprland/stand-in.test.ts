import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import fc from "fast-check";
import { Failure } from "../../src/base/failure";
import { createHyprland } from "../../src/compositors/hyprland";
import { DISPATCHERS } from "../../src/compositors/hyprland/dispatchers";
import { connect } from "../support/client";
import { client, monitor, named, numbered, startStandIn } from "../support/hyprland-stand-in";
import { RECORDING_HL, runLua } from "../support/lua";
import { until } from "../support/until";

let standIn;
let hyprland;
beforeEach(async () => {
  standIn = await startStandIn();
  hyprland = createHyprland(standIn);
});
afterEach(() => {
  hyprland[Symbol.dispose]();
  standIn[Symbol.dispose]();
  expect(standIn.breaches).toEqual([]);
});

describe("0.57's replies", () => {
  test("workspaces go by address, with or without an id and under a new name", async () => {
    await using mcp = await connect(standIn.env);
    expect(await mcp.json("list_workspaces")).toMatchObject([
      { id: "1", name: "1", index: 1, output: "DP-1", active: true, focused: true },
      { id: "special:notes", active: false },
      { id: "web", name: "Browsing", output: "DP-2", active: true, focused: false },
    ]);
    expect(await mcp.json("list_windows")).toMatchObject([
      { id: "18000001", workspace: "1", visible: true, has_keyboard_focus: true, x: 10, y: 20, w: 300, h: 200 },
      { id: "18000002", workspace: "web", output: "DP-2", visible: true, has_keyboard_focus: false },
      { id: "18000003", workspace: "special:notes", visible: false },
    ]);
    // The stand-in says ok and changes nothing, as Hyprland does for a window that it cannot find.
    expect(await mcp.fails("switch_workspace", { workspace: "Browsing" })).toStartWith("not_confirmed");
    expect(standIn.calls).toEqual([
      ["hl.dsp.focus", { monitor: "DP-2" }],
      ["hl.dsp.focus", { workspace: "name:web", on_current_monitor: true }],
    ]);
  });

  test("an open special workspace hides the windows under it", async () => {
    standIn.replies["monitors all"][0].specialWorkspace = named("special:notes");
    expect((await hyprland.windows()).map(({ visible }) => visible)).toEqual([false, true, true]);
  });

  test.each([
    [{ width: 2560, height: 1600, scale: 1.67 }, 1536, 960],
    [{ width: 2880, height: 1800, scale: 1.12 }, 2560, 1600],
    [{ width: 2560, height: 1440, scale: 1.28, transform: 5 }, 1125, 2000],
    [{ width: 2256, height: 1504, scale: 1.5666667 }, 1440, 960],
  ])("the logical size of %j is exact", async (fields, width, height) => {
    standIn.replies["monitors all"] = [monitor(0, numbered(1), fields)];
    expect(await hyprland.outputs()).toMatchObject([
      { box: { width, height }, usable: { y: 26, height: height - 26 } },
    ]);
  });

  test("keys are refused while the person holds a modifier", async () => {
    await hyprland.readyForKeys();
    standIn.held = "Super_R";
    await expect(hyprland.readyForKeys()).rejects.toThrow("the user is holding Super");
  });

  test("a reply of another shape is an error that names the field", async () => {
    standIn.replies.clients[1].at = "10,20";
    await expect(hyprland.windows()).rejects.toThrow(/clients reply was not understood.*1\.at/);
  });

  test("a grid follows string ids, and comes back after a reload while its windows last", async () => {
    const [window] = await hyprland.windows();
    const [workspace] = await hyprland.workspaces();
    await hyprland.tile(workspace, { layout: "grid", columns: 2, rows: 2, cells: [undefined, window] });
    const placed = runLua(`${RECORDING_HL}
      local layout
      local function target(id) return { window = { stable_id = id }, place = function(_, box) print(box.x, box.y) end } end
      local targets = { target("18000009"), target("${window.id}") }
      rawset(hl, "layout", { register = function(_, given) layout = given end })
      rawset(hl, "get_workspace_windows", function() return { targets[2].window } end)
      ${standIn.evaluated[0]}
      layout.recalculate({ area = { x = 0, y = 0, w = 800, h = 600 }, targets = targets })`);
    expect(placed).toEndWith("0.0\t0.0\n400.0\t0.0\n");
    await until(() => {
      standIn.emit("configreloaded>>");
      return standIn.evaluated.length > 1;
    });
    expect(standIn.evaluated[1]).toContain(`cells={false, "${window.id}"}`);
  });
});

describe("the socket", () => {
  test("calls that arrive together take turns, and long replies are read whole", async () => {
    standIn.replies.clients = Array.from({ length: 200 }, (_, n) =>
      client(n + 1, numbered(1), { title: "世".repeat(999) }),
    );
    for (const windows of await Promise.all(Array.from({ length: 20 }, () => hyprland.windows()))) {
      expect(windows.map(({ title }) => title)).toEqual(standIn.replies.clients.map(({ title }) => title));
    }
  });

  test("a frozen compositor is an error, and the next call works", async () => {
    standIn.frozen = true;
    for (const { reason } of await Promise.allSettled([hyprland.spawn("a"), hyprland.spawn("b")])) {
      expect(reason.message).toContain("may be frozen");
    }
    standIn.frozen = false;
    expect(await hyprland.locked()).toBe(false);
    expect(standIn.calls).toEqual([]);
  });

  test("a compositor that has gone is an error", async () => {
    standIn[Symbol.dispose]();
    await expect(hyprland.windows()).rejects.toThrow("Is it still running?");
    await expect(hyprland.watch(() => {})).rejects.toThrow("Is it still running?");
  });

  test("what Hyprland could cut short or turn into a log stream is never sent", async () => {
    await expect(hyprland.spawn("x".repeat(40_000))).rejects.toThrow("longer than");
    await hyprland.spawn("tail -f rollinglog");
    standIn.replies.status.configProvider = "hyprlang";
    await expect(hyprland.spawn("tail -f rollinglog")).rejects.toThrow("hold the word");
    await expect(hyprland.spawn("a\0b")).rejects.toThrow("NUL");
    expect(standIn.calls).toEqual([["hl.dsp.exec_raw", "tail -f rollinglog"]]);
  });
});

describe("the right window or none", () => {
  test("a window that took a closed one's address is left alone", async () => {
    const [closed] = await hyprland.windows();
    standIn.replies.clients[0] = client(9, numbered(1), { address: closed.raw.address });
    await expect(hyprland.close(closed)).rejects.toThrow("has closed");
    expect(standIn.calls).toEqual([]);
  });

  test("a window with no known process is not killed", async () => {
    standIn.replies.clients[0].pid = -1;
    await expect(hyprland.kill((await hyprland.windows())[0])).rejects.toThrow("knows no process");
    await expect(hyprland.parseAction("forcekillactive")).rejects.toThrow("knows no process");
  });

  test("a close is sent for the window that was judged, wherever the focus has gone", async () => {
    const action = await hyprland.parseAction("KillActive");
    standIn.replies.activewindow = standIn.replies.clients[1];
    await action.send();
    expect(standIn.calls).toEqual([
      ["hl.dsp.window.close", { window: `address:${standIn.replies.clients[0].address}` }],
    ]);
  });
});

describe("actions", () => {
  test.each([
    ["movefocus left", { effect: "safe", text: 'hl.dsp.focus({direction="l"})' }],
    ['hl.dsp.window.float{action="on"}', { effect: "safe" }],
    ["layoutmsg togglesplit", { effect: "safe" }],
    ["layoutmsg launch", { effect: "runs-program" }],
    ["exec ls /tmp", { effect: "runs-program", text: 'hl.dsp.exec_cmd("ls /tmp")' }],
    ['hl.dsp.global("app:run")', { effect: "runs-program" }],
    ["closewindow stableid:18000002", { effect: "closes-window", windowId: "18000002" }],
    ["hl.dsp.window.kill({})", { effect: "kills-window", windowId: "18000001" }],
    ["dpms off DP-2", { effect: "turns-off-output", output: "DP-2" }],
    ['hl.dsp.dpms("on")', { effect: "turns-off-output", output: undefined }],
    ['hl.dsp.dpms({monitor={"DP-2"}})', { effect: "turns-off-output", output: undefined }],
    ['hl.dsp.workspace.toggle_special({"notes"})', { effect: "runs-program" }],
    ["dpms on", { effect: "safe" }],
    ["EXIT", { effect: "quits-session" }],
  ])("%s is judged %j", async (text, judged) => {
    expect(await hyprland.parseAction(text)).toMatchObject(judged);
  });

  test.each(["closewindow class:app1", 'hl.dsp.window.close({windw="x"})', 'hl.dsp.window.kill("x")'])(
    "%s names no one window",
    async (text) => expect((await hyprland.parseAction(text)).windowId).toBeUndefined(),
  );

  test.each([
    "hl.dsp.window.signal({signal=9})",
    'hl.dsp.send_shortcut({mods="", key="y"})',
    "sendshortcut ,y,",
    "exit now",
    "togglefloating\nexec foot",
    "closewindow stableid:ffff",
    "",
  ])("%j is refused", (text) => expect(hyprland.parseAction(text)).rejects.toThrow("was not sent"));

  test("entering a workspace is safe only when no rule could start a program there", async () => {
    const effects = async (...texts) =>
      (await Promise.all(texts.map(hyprland.parseAction))).map(({ effect }) => effect).join(" ");
    expect(await effects("workspace 5", "workspace empty", "togglespecialworkspace term")).toBe("safe safe safe");
    standIn.replies.workspacerules = ["special:term", "5", "special:notes"].map((workspaceString) => ({
      workspaceString,
    }));
    expect(await effects("workspace 6", "workspace e+1", "togglespecialworkspace notes")).toBe("safe safe safe");
    for (const text of [
      "workspace 5",
      "workspace 05",
      "workspace empty",
      "hl.dsp.focus{workspace=5}",
      "togglespecialworkspace term",
    ]) {
      expect(await effects(text)).toBe("runs-program");
    }
  });

  test("whatever is judged safe makes one call in real Lua, and never one that runs or ends anything", async () => {
    const names = fc.constantFrom(...DISPATCHERS.map(({ usage }) => usage.split(" ")[0]));
    const word = fc.constantFrom(..." ,;\n\"'\\)", "l", "1", "exec x", '")) hl.exec_cmd("x") --', "[[BATCH]]", "r/");
    const texts = fc.tuple(names, fc.array(word, { maxLength: 4 })).map(([name, words]) => `${name} ${words.join("")}`);
    let sent = 0;
    for (const text of fc.sample(texts, { seed: 3, numRuns: 800 })) {
      const action = await hyprland.parseAction(text).catch((error) => void expect(error).toBeInstanceOf(Failure));
      if (action?.effect !== "safe") continue;
      await action.send();
      expect(standIn.calls).toHaveLength(++sent);
      expect(standIn.calls.at(-1)[0]).toMatch(/^hl\.dsp\.(?!exec|exit|window\.(close|kill))/);
    }
    expect(sent).toBeGreaterThan(100);
  });

  test("a hostile workspace name stays a name, and never reaches a classic rule", async () => {
    const name = 'x"})) os.exit(1) --,on-created-empty:foot';
    await hyprland.switchWorkspace({ workspace: name });
    expect(standIn.calls).toEqual([["hl.dsp.focus", { workspace: `name:${name}`, on_current_monitor: true }]]);
    standIn.replies.status.configProvider = "hyprlang";
    standIn.replies["monitors all"][0].activeWorkspace = named(name);
    await expect(hyprland.setLayout("master")).rejects.toThrow("cannot hold a rule");
  });
});
