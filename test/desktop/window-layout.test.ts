import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { COMPOSITOR } from "../support/desktop";
import { openFoot, textOf, uniqueName } from "../support/programs";
import { eventually, until } from "../support/until";
import { cellOf, lacks, MAIN, SIDE, sharedDesktop } from "../support/windows";

const on = sharedDesktop();
const cannotPlace = lacks("window-move-to");

const cells = (windows, columns, rows) =>
  Promise.all(windows.map(async (window) => cellOf(await on.seen(window), columns, rows)));

/** A terminal may round its size to whole characters. */
function expectBox(window, [x, y, w, h]) {
  expect(window).toMatchObject({ x, y, floating: true });
  expect(Math.max(Math.abs(window.w - w), Math.abs(window.h - h))).toBeLessThan(24);
}

test("resize_window changes the size that the application sees", async () => {
  const path = join(on.desktop.home, uniqueName("size"));
  const left = await openFoot(on.desktop, on.client, `while sleep 0.05; do stty size >> ${path}; done`);
  await on.open("right");
  await on.client.ok("arrange_windows", { columns: 2 });
  const columns = () => Number(textOf(path).trim().split(" ").at(-1));
  const { w } = await on.seen(left);
  const seenBefore = textOf(path).length;
  await until(() => textOf(path).length > seenBefore + 30);
  const before = columns();
  expect(await on.client.ok("resize_window", { window_id: left.id, edge: "right", delta: 0.1 })).toMatch(/^confirmed/);
  await eventually(async () => expect(Math.abs((await on.seen(left)).w - w - MAIN.width / 10)).toBeLessThan(12));
  await eventually(() => expect(columns()).toBeGreaterThan(before));
  for (const delta of [0, 1]) await on.client.fails("resize_window", { edge: "right", delta });
});

describe.skipIf(cannotPlace)("place_window", () => {
  test.each([
    [{ position: "top_left" }, [16, 16, 928, 508]],
    [{ position: "bottom_right", width: 600, height: 400, margin: 30 }, [1290, 650, 600, 400]],
    [{ position: "right", margin: 0 }, [960, 0, 960, 1080]],
    [{ position: "top", height: 300 }, [16, 16, 1888, 300]],
    [{ position: "center", width: 800, height: 600 }, [560, 240, 800, 600]],
    [{ x: 101, y: 203, width: 705, height: 407 }, [101, 203, 705, 407]],
  ])("%j", async (placement, box) => {
    const [window] = await on.open("placed");
    expect(await on.client.ok("place_window", placement)).toStartWith("confirmed");
    expectBox(await on.seen(window), box);
  });

  test("reaches an output left of the origin, from fullscreen on a hidden workspace", async () => {
    const [window] = await on.open("placed");
    await on.client.ok("toggle_fullscreen");
    await on.client.ok("switch_workspace", { workspace: "next_empty" });
    await on.client.ok("place_window", { match: "placed", position: "top_left", output: on.side });
    expect(await on.seen(window)).toMatchObject({ output: on.side, fullscreen: false, visible: true });
    expectBox(await on.seen(window), [SIDE.x + 16, 16, 608, 328]);
  });

  test("a pinned window stays in view on another workspace", async () => {
    const [, pinned] = await on.open("tiled", "pinned");
    expect(await on.client.ok("place_window", { position: "top_right", pin: true })).toContain("floating and pinned");
    await on.client.ok("switch_workspace", { workspace: "next_empty" });
    expect((await on.windows()).filter(({ visible }) => visible).map(({ id }) => id)).toEqual([pinned.id]);
    expect(await on.client.ok("place_window", { match: "pinned", pin: false })).toMatch(/now floating,/);
  });

  test.skipIf(COMPOSITOR === "hyprland")("a size that the application refuses is not confirmed", async () => {
    await on.openStubborn("silent");
    await on.client.ok("place_window", { match: "Draft", position: "center", width: 900, height: 700 });
    const small = { match: "Draft", position: "center", width: 200, height: 200 };
    const refused = /^not_confirmed: .*(now|still) floating, 5\d\dx4\d\d .*should be 200x200/;
    expect(await on.client.fails("place_window", small)).toMatch(refused);
    // It is at its minimum now, and has nothing new to draw.
    expect(await on.client.fails("place_window", small)).toMatch(refused);
    await on.client.fails("resize_window", { match: "Draft", edge: "right", delta: -0.1 });
  });

  test("resize_window moves one edge of a floating window, and leaves the others", async () => {
    const [window] = await on.open("placed");
    await on.client.ok("place_window", { x: 500, y: 300, width: 800, height: 500 });
    await on.client.ok("resize_window", { edge: "left", delta: 0.1 });
    expectBox(await on.seen(window), [308, 300, 992, 500]);
    await on.client.ok("resize_window", { edge: "down", delta: -0.1 });
    expectBox(await on.seen(window), [308, 300, 992, 392]);
  });

  test("a box that fits nowhere is refused, and the window stays tiled", async () => {
    const [window] = await on.open("placed");
    for (const placement of [
      {},
      { x: 9000, y: 0 },
      { x: 100, y: 100, width: 400, height: 300, output: on.side },
      { position: "center", width: 5000 },
      { position: "left", margin: 900 },
      { position: "left", x: 5 },
      { width: -5 },
    ]) {
      expect(await on.client.fails("place_window", placement)).toContain("othing was done");
    }
    expect(await on.seen(window)).toMatchObject({ floating: false });
  });
});

test.skipIf(COMPOSITOR !== "umbriel" || !cannotPlace)(
  "a build that cannot place leaves the window as it is",
  async () => {
    const [window] = await on.open("kept");
    await on.client.ok("resize_window", { edge: "right", delta: 0.2 });
    const { w } = await on.seen(window);
    expect(await on.client.fails("place_window", { position: "left" })).toStartWith("This build of Umbriel cannot");
    expect(await on.seen(window)).toMatchObject({ w, floating: false });
  },
);

describe("swap_windows", () => {
  async function openGrid() {
    const windows = await on.open("a", "b", "c", "d");
    await on.client.ok("arrange_windows", { columns: 2, order: windows.map(({ id }) => id) });
    return windows;
  }

  test("exchanges two named windows and no others", async () => {
    const windows = await openGrid();
    const [a, , , d] = windows;
    expect(await on.client.ok("swap_windows", { window_id: a.id, other_id: d.id })).toStartWith("confirmed");
    expect((await cells(windows, 2, 2)).join(" ")).toBe("2,2 1,2 2,1 1,1");
  });

  test("exchanges neighbours, and says when there is none", async () => {
    const windows = await openGrid();
    const [{ id }] = windows;
    await on.client.ok("swap_windows", { window_id: id, direction: "down" });
    expect((await cells(windows, 2, 2)).join(" ")).toBe("2,1 1,2 1,1 2,2");
    expect(await on.client.fails("swap_windows", { window_id: id, direction: "left" })).toContain("no tiled neighbour");
    expect(await on.client.fails("swap_windows", { window_id: id, other_id: id })).toContain("both are");
  });
});

describe("arrange_windows", () => {
  test("tiles a grid in order, with forced rows, then as master with a promotion", async () => {
    const windows = await on.open("a", "b", "c", "d");
    const [a, b, c, d] = windows.map(({ id }) => id);
    expect(await on.client.ok("arrange_windows", { order: [d, a, c, b] })).toMatch(/^confirmed: 2x2 grid .*, tiled/);
    expect((await cells(windows, 2, 2)).join(" ")).toBe("1,2 2,2 2,1 1,1");
    expect(await on.client.ok("arrange_windows")).toStartWith("unchanged");
    await on.client.ok("arrange_windows", { rows: 1 });
    expect((await cells(windows, 4, 1)).join(" ")).toBe("1,2 1,4 1,3 1,1");
    await on.client.ok("arrange_windows", { layout: "master", promote: c });
    expect((await cells(windows, 2, 3)).join(" ")).toBe("2,2 3,2 2,1 1,2");
    expect((await on.windows()).some(({ floating }) => floating)).toBe(false);
  });

  test.skipIf(cannotPlace)("leaves cells empty, and tiles the same windows again afterwards", async () => {
    const windows = await on.open("a", "b");
    const [a, b] = windows.map(({ id }) => id);
    await on.client.ok("arrange_windows", { columns: 2, rows: 2, order: ["empty", a, b] });
    expect((await cells(windows, 2, 2)).join(" ")).toBe("1,2 2,1");
    expect(await on.client.ok("arrange_windows")).toMatch(/^confirmed: 2x1 grid .*, tiled/);
  });

  test("five windows get a place each, though no pleasant grid has five cells", async () => {
    await on.open(..."abcde");
    const [, columns, rows] = /^confirmed: (\d)x(\d) grid/.exec(await on.client.ok("arrange_windows"));
    expect(new Set((await on.windows()).map((window) => cellOf(window, columns, rows).join())).size).toBe(5);
  });

  test("arranges a workspace of the other output, and leaves floating windows alone", async () => {
    await on.goTo(on.side);
    const [a, b, floating] = await on.open("a", "b", "floating");
    await on.client.ok("toggle_floating");
    await on.goTo(on.main);
    await on.client.ok("arrange_windows", { output: on.side, columns: 1, order: [b.id] });
    expect(cellOf(await on.seen(a), 1, 2, SIDE)).toEqual([2, 1]);
    expect(await on.seen(floating)).toMatchObject({ floating: true });
  });

  test("refuses what cannot be laid out, and moves nothing", async () => {
    const [a] = await on.open("a", "b", "c");
    const places = async () => (await on.windows()).map(({ id, x, y, floating }) => [id, x, y, floating]);
    const before = await places();
    for (const [request, reason] of [
      [{ columns: 1, rows: 2 }, "too few"],
      [{ rows: 16 }, "cells under"],
      [{ order: [a.id, a.id] }, "twice"],
      [{ promote: "999999" }, "No window has the id"],
      [{ layout: "master", columns: 2 }, "grid layout"],
      [{ workspace: "next_empty" }, "no tiled window"],
    ]) {
      expect(await on.client.fails("arrange_windows", request)).toContain(reason);
    }
    expect(await places()).toEqual(before);
  });
});
