import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { connect } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openProbe, settledWindow } from "../support/probe";
import { openFoot, openPage } from "../support/programs";
import { eventually, until } from "../support/until";

let desktop;
let client;
beforeAll(async () => {
  desktop = await startDesktop();
  client = await connect(desktop.env);
});
afterAll(async () => {
  await client.close();
  await desktop.stop();
});

test("the first click of a new pointer arrives, at the point that was aimed at", async () => {
  await using probe = await openProbe(desktop, client);
  const text = await client.ok("mouse_click", { x: 101, y: 57, window_id: probe.id });
  expect(text).toStartWith(`Clicked left at (${probe.x + 101}, ${probe.y + 57}). Focus: window ${probe.id}`);
  await eventually(
    () => expect(probe.events("button-press")).toMatchObject([{ button: 1, x: 101, y: 57, held: [] }]),
    20_000,
  );
});

test("buttons, double and triple clicks, modifiers and a click in place", async () => {
  await using probe = await openProbe(desktop, client);
  const at = (x) => ({ x: probe.x + x, y: probe.y + 40 });
  for (const button of ["right", "middle", "side", "forward"]) await client.ok("mouse_click", { ...at(20), button });
  await client.ok("mouse_click", { ...at(100), double: true });
  await client.ok("mouse_click", { ...at(200), triple: true });
  await client.ok("mouse_click", { ...at(300), modifiers: ["ctrl", "shift", "ctrl"] });
  await client.ok("mouse_move", at(400));
  await client.ok("mouse_click");
  await eventually(() => expect(probe.events("button-release")).toHaveLength(11));
  const presses = probe.events("button-press");
  expect(presses.slice(0, 2).map(({ button }) => button)).toEqual([3, 2]);
  expect(new Set(presses.slice(0, 4).map(({ button }) => button)).size).toBe(4);
  expect(probe.events("2button-press").map(({ x }) => x)).toEqual([100, 200]);
  expect(probe.events("3button-press").map(({ x }) => x)).toEqual([200]);
  expect(presses.slice(-2)).toMatchObject([
    { x: 300, held: ["shift", "ctrl"] },
    { x: 400, held: [] },
  ]);
});

test("scrolling sends whole notches", async () => {
  await using probe = await openProbe(desktop, client);
  const turns = { down: 3, up: 12 };
  for (const [direction, amount] of Object.entries(turns)) {
    await client.ok("mouse_scroll", { direction, amount, x: 50, y: 50, window_id: probe.id });
  }
  const expected = Object.entries(turns).flatMap(([direction, amount]) => Array(amount).fill(direction));
  await eventually(() => expect(probe.events("scroll").map(({ direction }) => direction)).toEqual(expected), 20_000);
});

describe("in Chromium", () => {
  let page;
  beforeAll(async () => {
    const opened = await openPage(
      desktop,
      client,
      `<body style="margin:0;width:9000px;height:9000px">
      <div id=source draggable=true style="position:fixed;left:0;top:0;width:200px;height:400px;background:red">drag</div>
      <div id=target style="position:fixed;left:300px;top:0;width:200px;height:400px;background:blue"></div>
      <script>source.ondragstart = (event) => event.dataTransfer.setData("text/plain", "parcel");
      target.ondragenter = target.ondragover = (event) => event.preventDefault();
      target.ondrop = (event) => { event.preventDefault(); report(event.dataTransfer.getData("text/plain")); };
      onscrollend = () => report([scrollX, scrollY]);</script>`,
    );
    page = { ...opened, ...(await settledWindow(client, opened.id)) };
  });
  afterAll(() => client.ok("close_window", { window_id: page.id }));

  test("drag and drop delivers its data", async () => {
    await client.ok("mouse_drag", { from_x: 100, from_y: 200, to_x: 400, to_y: 220, window_id: page.id });
    await eventually(() => expect(page.reports).toEqual(["parcel"]), 20_000);
  });

  test("three notches move a page as far as a real wheel does, sideways too", async () => {
    await client.ok("mouse_scroll", { x: 250, y: 300, window_id: page.id });
    await eventually(() => expect(page.reports.at(-1)[1]).toBeGreaterThanOrEqual(150), 20_000);
    await client.ok("mouse_scroll", { direction: "right" });
    await eventually(() => expect(page.reports.at(-1)[0]).toBeGreaterThanOrEqual(150), 20_000);
    await client.ok("mouse_scroll", { direction: "left" });
    await eventually(() => expect(page.reports.at(-1)[0]).toBe(0), 20_000);
  });
});

test("a cancelled drag lets go of the button", async () => {
  await using probe = await openProbe(desktop, client);
  const controller = new AbortController();
  const pid = probe.process();
  await client.ok("mouse_move", { x: 10, y: 10, window_id: probe.id });
  process.kill(pid, "SIGSTOP");
  const input = { from_x: 20, from_y: 20, to_x: 300, to_y: 300, window_id: probe.id };
  const dragging = client.call("mouse_drag", input, { signal: controller.signal }).catch(() => {});
  await Bun.sleep(1500);
  controller.abort();
  await dragging;
  process.kill(pid, "SIGCONT");
  const [release] = await until(() => probe.events("button-release").length > 0 && probe.events("button-release"));
  expect(release).toMatchObject({ x: 20, y: 20 });
});

test("points outside a window, off the outputs, covered or hidden are refused", async () => {
  await using probe = await openProbe(desktop, client);
  const window_id = probe.id;
  expect(await client.fails("mouse_click", { x: probe.w, y: 5, window_id })).toContain("is outside");
  expect(await client.fails("mouse_click", { x: 1920, y: 5 })).toContain("is on no output");
  expect(await client.fails("mouse_click", { x: 5 })).toContain("give both x and y");
  expect(await client.fails("mouse_click", { window_id })).toContain("give both x and y");
  expect(await client.fails("mouse_drag", { from_x: 5, from_y: 5, to_x: -1, to_y: 5, window_id })).toContain(
    "is outside",
  );

  const cover = await openFoot(desktop, client);
  await client.ok("toggle_fullscreen", { window_id: cover.id });
  expect(await client.fails("mouse_click", { x: 300, y: 200, window_id })).toMatch(
    /is covered by window|is hidden|off its output/,
  );
  await client.ok("close_window", { window_id: cover.id });
  await client.ok("switch_workspace", { workspace: "2" });
  expect(await client.fails("mouse_click", { x: 300, y: 200, window_id })).toContain("is hidden");
  expect(probe.events("button-press")).toEqual([]);
});
