import { expect, test } from "bun:test";
import { TRANSFORMS } from "../../src/base/geometry";
import { connect } from "../support/client";
import { outputName, startDesktop } from "../support/desktop";
import { corners, QUARTERS, screenshot } from "../support/images";
import { openProbe } from "../support/probe";
import { eventually } from "../support/until";

/** On each output: a click arrives where it was aimed, and every kind of screenshot shows the window where it is. */
async function checkEachOutput(outputs, more = async (_client) => {}) {
  await using desktop = await startDesktop({ outputs });
  await using client = await connect(desktop.env);
  for (const { name, position } of await client.json("list_outputs")) {
    await client.ok("mouse_click", { x: position.x + 200, y: position.y + 200 });
    await using probe = await openProbe(desktop, client);
    expect(probe.output).toBe(name);
    const [x, y] = [probe.w - 31, 17];
    await client.ok("mouse_click", { x: probe.x + x, y: probe.y + y });
    await eventually(() => expect(probe.events("button-press")).toMatchObject([{ x, y }]), 20_000);
    const region = { x: probe.x, y: probe.y, width: probe.w, height: probe.h };
    for (const area of [{}, { output: name }, { window_id: probe.id }, { region }]) {
      await eventually(async () => expect(corners(await screenshot(client, area), probe)).toEqual(QUARTERS), 20_000);
    }
    const middle = {
      x: Math.round(probe.x + probe.w / 2) - 20,
      y: Math.round(probe.y + probe.h / 2) - 20,
      width: 40,
      height: 40,
    };
    const close = await screenshot(client, { region: middle });
    expect(corners(close, { x: middle.x + 17, y: middle.y + 17, w: 6, h: 6 }, 0)).toEqual(QUARTERS);
  }
  await more(client);
}

test.each(TRANSFORMS)("an output with the transform %s", (transform) =>
  checkEachOutput([{ width: 1280, height: 720, transform }]),
);

test("mixed and fractional scales, a negative origin and a gap", () =>
  checkEachOutput(
    [
      { width: 1600, height: 1000, x: -1280, y: -100, scale: 1.25 },
      { width: 1600, height: 1200, x: 100, y: 0, scale: 2 },
      { width: 1200, height: 900, x: 900, y: 50, scale: 1.5, transform: "270" },
    ],
    async (client) => {
      expect(await client.fails("mouse_click", { x: 50, y: 100 })).toContain("is on no output");
      expect((await screenshot(client)).at(50, 100)).toBe("black");
      expect(await screenshot(client, { output: outputName(1), max_width: 0 })).toMatchObject({
        width: 1600,
        height: 1000,
      });
      expect(await screenshot(client, { region: { x: 200, y: 10, width: 300, height: 100 } })).toMatchObject({
        width: 600,
        height: 200,
      });
    },
  ));
