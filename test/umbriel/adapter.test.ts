import { afterEach, describe, expect, test } from "bun:test";
import fc from "fast-check";
import { discover } from "../../src/desktop/discovery";
import { RunningDesktop } from "../../src/desktop/running-desktop";
import { ERAS, startStandIn } from "../support/umbriel-stand-in";
import { until } from "../support/until";

const ONE = [{ name: "DP-1" }];
const TWO = [{ name: "DP-1" }, { name: "DP-2", x: -1280, width: 1280, height: 720 }];
const TOO_OLD = "This build of Umbriel cannot";

let running = new AsyncDisposableStack();
afterEach(async () => {
  await running.disposeAsync();
  running = new AsyncDisposableStack();
});

async function start(era, outputs = ONE) {
  const standIn = running.use(await startStandIn(era, outputs));
  const { compositor } = running.use(await RunningDesktop.open(discover(standIn.env)));
  async function seen({ id }) {
    standIn.publish();
    return (await compositor.windows()).find((window) => window.id === id);
  }
  return { standIn, model: standIn.model, umbriel: compositor, seen };
}

/** App ids, column by column. */
function strip(workspace) {
  return workspace.columns.map(({ windows }) => windows.map(({ appId }) => appId).join("")).join(" ");
}

describe.each(ERAS)("%s Umbriel", (era) => {
  test("reports windows alike", async () => {
    const { model, seen } = await start(era, TWO);
    const hidden = model.open("hidden");
    const shown = model.open("shown", { workspace: model.outputs[0].workspaces[1] });
    const full = model.open("full", { workspace: model.outputs[1].shown, fullscreen: true, pid: -1 });
    expect(await seen(hidden)).toMatchObject({ output: "DP-1", visible: false, hasKeyboard: false });
    expect(await seen(shown)).toMatchObject({
      visible: true,
      fullscreen: false,
      hasKeyboard: false,
      workspaceId: "DP-1:2",
      box: { x: 488, y: 10, width: 944, height: 1060 },
      pid: era === "early" ? undefined : shown.pid,
      captureId: shown.id,
    });
    expect(await seen(full)).toMatchObject({
      output: "DP-2",
      box: { x: -1280, y: 0 },
      fullscreen: true,
      hasKeyboard: true,
      pid: undefined,
    });
  });

  test("reports outputs and workspaces alike, as they come and go", async () => {
    const { standIn, model, umbriel } = await start(era, TWO);
    const first = model.open("a");
    expect(await umbriel.outputs()).toMatchObject([
      { name: "DP-1", focused: true, activeWorkspaceId: "DP-1:1", mode: { width: 1920, refreshHz: 59.94 } },
      { name: "DP-2", focused: false, box: { x: -1280, y: 0, width: 1280, height: 720 } },
    ]);
    model.open("b", { workspace: model.outputs[0].workspaces[1] });
    model.close(first);
    standIn.publish();
    expect(await umbriel.workspaces()).toMatchObject([
      { id: "DP-1:2", name: "1", index: 1, output: "DP-1", active: true, focused: true },
      { id: "DP-1:3", name: "2", index: 2, output: "DP-1", active: false, focused: false },
      { id: "DP-2:1", name: "1", index: 1, output: "DP-2", active: true, focused: false },
    ]);
  });

  test("gives no window the keyboard in the overview", async () => {
    const { model, umbriel, seen } = await start(era);
    const window = model.open("a");
    await umbriel.setOverview(true);
    await umbriel.focus(await seen(window), false);
    expect(await umbriel.overviewOpen()).toBe(true);
    expect(await seen(window)).toMatchObject({ hasKeyboard: false, raw: { active: true } });
    await umbriel.setOverview(false);
    expect(await seen(window)).toMatchObject({ hasKeyboard: true });
  });

  test("learns what is missing once, and then makes one request a query", async () => {
    const { standIn, model, umbriel } = await start(era);
    model.open("a");
    await umbriel.windows();
    standIn.requests.length = 0;
    await umbriel.windows();
    expect(standIn.requests.map(({ cmd }) => cmd)).toEqual(era === "mid" ? ["subscribe", "workspaces"] : ["subscribe"]);
  });

  test("reports changes until the watch ends, and leaves no connection", async () => {
    const { standIn, model, umbriel } = await start(era);
    let changes = 0;
    const watch = await umbriel.watch(() => changes++);
    expect(changes).toBe(0);
    model.open("a");
    standIn.publish();
    await until(() => changes > 0);
    watch[Symbol.dispose]();
    await until(() => standIn.openConnections() === 0);
  });

  test.each([false, true])("acts on the other monitor's window alone (back_and_forth %p)", async (backAndForth) => {
    const { model, umbriel, seen } = await start(era, TWO);
    model.backAndForth = backAndForth;
    model.open("earlier", { workspace: model.outputs[1].shown });
    const far = model.open("far", { workspace: model.outputs[1].workspaces[1] });
    const near = model.open("near");
    const untouched = (await seen(near)).box;
    for (const act of [
      (window) => umbriel.resize(window, "right", 0.1),
      (window) => umbriel.setFloating(window, true),
      (window) => umbriel.setFullscreen(window, true),
    ]) {
      model.pointerOutput = model.outputs[0];
      await act(await seen(far));
    }
    expect(far).toMatchObject({ float: { width: 751 }, fullscreen: true });
    expect(await seen(near)).toMatchObject({ box: untouched, floating: false, fullscreen: false });
  });

  test("touches nothing when the window cannot take the focus", async () => {
    const { model, umbriel, seen } = await start(era);
    const [first, second] = [model.open("a"), model.open("b")];
    const window = await seen(first);
    model.locked = true;
    await expect(umbriel.setFullscreen(window, true)).rejects.toThrow("did not take the focus");
    await expect(umbriel.moveToWorkspace(window, { workspace: 2 })).rejects.toThrow("did not take the focus");
    model.locked = false;
    model.close(first);
    await expect(umbriel.setFloating(window, true)).rejects.toThrow("has closed");
    await expect(umbriel.close({ ...window, id: "" })).rejects.toThrow("no id");
    expect(await seen(second)).toMatchObject({ fullscreen: false, floating: false, workspaceId: "DP-1:1" });
  });

  test("keeps simultaneous changes apart", async () => {
    const { model, umbriel, seen } = await start(era);
    const windows = [..."abcdef"].map((name) => model.open(name));
    const chosen = await Promise.all([windows[0], windows[2], windows[4]].map(seen));
    await Promise.all(chosen.map((window) => umbriel.setFullscreen(window, true)));
    expect(windows.map(({ fullscreen }) => fullscreen ?? false)).toEqual([true, false, true, false, true, false]);
  });

  test("selects workspaces by position or name, and stays on one that is shown", async () => {
    const { model, umbriel } = await start(era, [TWO[0], { ...TWO[1], names: ["web", "mail", "1"] }]);
    model.backAndForth = true;
    const shown = () => `${model.nameOf(model.pointerOutput.shown)} on ${model.pointerOutput.name}`;
    for (const [target, expected] of [
      [{ workspace: "mail" }, "mail on DP-2"],
      [{ workspace: "mail" }, "mail on DP-2"],
      [{ workspace: 1 }, "web on DP-2"],
      [{ workspace: "1" }, "1 on DP-2"],
      [{ workspace: 1, output: "DP-1" }, "1 on DP-1"],
      [{ workspace: 3, output: "DP-2" }, "1 on DP-2"],
    ]) {
      await umbriel.switchWorkspace(target);
      expect(shown()).toBe(expected);
    }
    for (const target of [{ workspace: 5, output: "DP-1" }, { workspace: "x/DP-1" }, { workspace: 1, output: "no" }]) {
      await expect(umbriel.switchWorkspace(target)).rejects.toThrow("There is no workspace");
    }
    expect(shown()).toBe("1 on DP-2");
  });

  test("moves the given window, not the focused one", async () => {
    const { model, umbriel, seen } = await start(era, TWO);
    const [first, second] = [model.open("a"), model.open("b")];
    await umbriel.moveToWorkspace(await seen(first), { workspace: 1, output: "DP-2" });
    expect([first.workspace.id, second.workspace.id]).toEqual(["DP-2:1", "DP-1:1"]);
  });

  test("tiles a grid and a master layout from any strip", async () => {
    const { standIn, model, umbriel, seen } = await start(era);
    const windows = [..."abcd"].map((name) => model.open(name));
    model.consume(windows[1], -1);
    model.toggleFloating(windows[2]);
    const [a, b, c, d] = await Promise.all(windows.map(seen));
    const [workspace] = await umbriel.workspaces();
    const grid = { layout: "grid", columns: 2, rows: 2 };
    expect(await umbriel.tile(workspace, { ...grid, cells: [d, c, b, undefined] })).toBe(false);
    expect(standIn.actions).toEqual([]);
    expect(await umbriel.tile(workspace, { ...grid, cells: [d, c, b, a] })).toBe(true);
    expect(strip(windows[0].workspace)).toBe("db ca");
    expect((await seen(a)).box).toEqual({ x: 966, y: 546, width: 944, height: 524 });
    expect(await umbriel.tile(workspace, { layout: "master", columns: 2, rows: 3, cells: [b, a, d, c] })).toBe(true);
    expect(strip(windows[0].workspace)).toBe("b adc");
  });

  test("swaps two tiles and leaves the rest", async () => {
    const { model, umbriel, seen } = await start(era);
    const [a, b, c, d] = [..."abcd"].map((name) => model.open(name));
    await umbriel.swap(await seen(d), await seen(a));
    expect(strip(a.workspace)).toBe("d b c a");
    model.consume(c, -1);
    await umbriel.swap(await seen(b), await seen(c));
    expect(strip(a.workspace)).toBe("d cb a");
    for (const [first, second, expected] of [
      [d, b, "b cd a"],
      [c, a, "b ad c"],
    ]) {
      await umbriel.swap(await seen(first), await seen(second));
      expect(strip(a.workspace)).toBe(expected);
    }
    model.consume(d, -1);
    model.consume(c, -1);
    await umbriel.swap(await seen(b), await seen(c));
    expect(strip(a.workspace)).toBe("cd ab");
  });

  test("places, kills and sets a layout, or says that it cannot", async () => {
    const { model, umbriel, seen } = await start(era, [TWO[0], { ...TWO[1], panel: era === "typed" ? 30 : 0 }]);
    const window = model.open("a");
    model.toggleFloating(window);
    const box = { x: -1200, y: 100, width: 401, height: 333 };
    const place = async () => umbriel.place(await seen(window), box, (await umbriel.outputs())[1]);
    const kill = async () => umbriel.kill(await seen(window));
    if (era === "early") {
      for (const job of [place, kill, () => umbriel.setLayout("stacking")])
        await expect(job()).rejects.toThrow(TOO_OLD);
      expect(await seen(window)).toMatchObject({ output: "DP-1" });
      return;
    }
    await place();
    expect(await seen(window)).toMatchObject({ box, output: "DP-2" });
    expect(await umbriel.setLayout("floating")).toBe("stacking");
    expect((await umbriel.workspaces()).find(({ focused }) => focused).layout).toBe("stacking");
    await kill();
    expect(model.windows).toEqual([]);
  });

  test("takes an action in either spelling and under either name", async () => {
    const { standIn, model, umbriel } = await start(era);
    model.open("a");
    for (const text of ["window-set-width:0.25", "window-set-primary-extent 0.25"]) {
      await (await umbriel.parseAction(text)).send();
    }
    const name = era === "typed" ? "window-set-primary-extent" : "window-set-width";
    expect(standIn.actions).toEqual(Array(2).fill({ name, fraction: 0.25 }));
    await expect((await umbriel.parseAction("window-focus nope")).send()).rejects.toThrow("unknown window: nope");
  });

  test("closes the window that was judged, though the focus has moved", async () => {
    const { model, umbriel } = await start(era);
    const judged = model.open("a");
    const action = await umbriel.parseAction("window-close");
    const later = model.open("b");
    await action.send();
    expect(action).toMatchObject({ effect: "closes-window", windowId: judged.id });
    expect(model.windows).toEqual([later]);
  });

  test("passes a command on untouched", async () => {
    const { standIn, umbriel } = await start(era);
    const command = `printf '%s\\n' "a:b/c" \n--output é`;
    await umbriel.spawn(command);
    expect(standIn.actions).toEqual([{ name: "spawn", command }]);
  });
});

test("a layer with the keyboard takes it from the active window", async () => {
  const { model, umbriel, seen } = await start("typed");
  const window = model.open("a");
  const box = { x: 1, y: 2, width: 3, height: 4 };
  model.layers.push({ namespace: "launcher", output: "DP-1", exclusive: true, box });
  expect(await umbriel.layers()).toMatchObject([{ namespace: "launcher", box, hasKeyboard: true }]);
  expect((await seen(window)).hasKeyboard).toBe(false);
});

test("pinning needs a build that reports it", async () => {
  const { model, umbriel, seen } = await start("typed");
  const window = model.open("a");
  for (const _ of [1, 2]) await umbriel.setPinned(await seen(window), true);
  expect(window.pinned).toBe(true);
  const unreported = { ...(await seen(window)), pinned: undefined };
  await expect(umbriel.setPinned(unreported, false)).rejects.toThrow(TOO_OLD);
});

test("floating windows swap boxes", async () => {
  const { model, umbriel, seen } = await start("typed");
  const windows = [model.open("a"), model.open("b")];
  const boxes = [
    { x: 10, y: 20, width: 300, height: 200 },
    { x: 900, y: 500, width: 640, height: 480 },
  ];
  for (const [index, window] of windows.entries()) {
    model.toggleFloating(window);
    window.float = { ...boxes[index] };
  }
  await umbriel.swap(await seen(windows[0]), await seen(windows[1]));
  expect(windows.map(({ float }) => float)).toEqual(boxes.toReversed());
});

test("an output is recognised under any of its names", async () => {
  const { model, umbriel } = await start("typed", TWO);
  const output = async (text) => (await umbriel.parseAction(text)).output;
  expect(await output("output-disable 'Stand-in Monitor DP-2'")).toBe("DP-2");
  expect(await output("dpms-off")).toBeUndefined();
  model.outputs[0].powered = false;
  expect(await umbriel.outputs()).toMatchObject([{ powered: false }, { powered: true }]);
});

test("a reply that has changed shape is named", async () => {
  const { model, umbriel } = await start("typed");
  model.open("a", { title: 7 });
  await expect(umbriel.windows()).rejects.toThrow("not as expected at windows.0.title");
});

test.each(["early", "typed"])("any two tiles of any strip can be swapped on %s Umbriel", async (era) => {
  const { model, umbriel, seen } = await start(era);
  const heights = fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 2, maxLength: 5 });
  const swaps = fc.asyncProperty(heights, fc.nat(), fc.nat(), async (rows, one, other) => {
    for (const window of [...model.windows]) model.close(window);
    const letters = "abcdefghijklmno"[Symbol.iterator]();
    const windows = rows.flatMap((count) =>
      Array.from({ length: count }, (_, row) => {
        const window = model.open(letters.next().value);
        if (row > 0) model.consume(window, -1);
        return window;
      }),
    );
    const [first, second] = [windows[one % windows.length], windows[other % windows.length]];
    fc.pre(first !== second);
    const exchanged = { [first.appId]: second.appId, [second.appId]: first.appId };
    const expected = strip(first.workspace).replace(/\w/g, (name) => exchanged[name] ?? name);
    await umbriel.swap(await seen(first), await seen(second));
    expect(strip(first.workspace)).toBe(expected);
  });
  await fc.assert(swaps, { seed: 1, numRuns: 80 });
});
