import { afterAll, beforeAll, expect, test } from "bun:test";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/client";
import { COMPOSITOR, outputName, startDesktop } from "../support/desktop";
import { corners, decode, QUARTERS, screenshot } from "../support/images";
import { openProbe } from "../support/probe";
import { openFoot } from "../support/programs";
import { eventually, until } from "../support/until";

let desktop;
let client;
let probe;
beforeAll(async () => {
  desktop = await startDesktop();
  client = await connect(desktop.env);
  probe = await openProbe(desktop, client);
  await eventually(async () => expect(corners(await screenshot(client), probe)).toEqual(QUARTERS));
});
afterAll(async () => {
  await client.close();
  await desktop.stop();
});

test("sizes: 1024 wide by default, a region at full resolution within the cap, more when asked", async () => {
  const size = async (input) => {
    const { width, height } = await screenshot(client, input);
    return [width, height];
  };
  expect(await size({})).toEqual([1024, 576]);
  expect(await size({ max_width: 0 })).toEqual([1920, 1080]);
  expect(await size({ max_width: 480 })).toEqual([480, 270]);
  expect(await size({ region: { x: 0, y: 0, width: 1400, height: 300 } })).toEqual([1400, 300]);
  expect(await size({ region: { x: 0, y: 0, width: 1920, height: 300 } })).toEqual([1568, 245]);
  expect(await size({ region: { x: 1900, y: -10, width: 100, height: 20 } })).toEqual([20, 10]);
});

test("save_to writes exact pixels, and never replaces a file or follows a link", async () => {
  await client.ok("screenshot", { save_to: "~/shots/new.png" });
  const path = join(desktop.home, "shots/new.png");
  const saved = readFileSync(path);
  const image = decode(saved);
  expect([image.width, image.rgb(probe.x + 30, probe.y + 30), image.rgb(probe.x + 30, probe.y + probe.h - 30)]).toEqual(
    [1920, [255, 0, 0], [0, 0, 255]],
  );
  expect(await client.fails("screenshot", { save_to: path, max_width: 10 })).toContain("never replaced");
  expect(readFileSync(path)).toEqual(saved);
  symlinkSync(join(desktop.home, "elsewhere"), join(desktop.home, "link.png"));
  await client.fails("screenshot", { save_to: "~/link.png" });
  expect(existsSync(join(desktop.home, "elsewhere"))).toBe(false);
  expect(await client.fails("screenshot", { save_to: "relative.png" })).toContain("must start with");
  await using reader = await connect(desktop.env, { args: ["--profile", "read-only"] });
  expect(await reader.fails("screenshot", { save_to: "~/other.png" })).toContain("no-exec");
});

test("a wrong area is an error that names the right ones", async () => {
  expect(await client.fails("screenshot", { output: "DP-9" })).toContain(outputName(1));
  expect(await client.fails("screenshot", { region: { x: 5000, y: 0, width: 5, height: 5 } })).toContain(
    "on no output",
  );
  expect(await client.fails("screenshot", { window_id: "nope" })).toContain(`window ${probe.id}`);
  expect(await client.fails("screenshot", { output: outputName(1), window_id: probe.id })).toContain("at most one");
});

test("a hidden window is captured without switching to it, where the compositor can", async () => {
  await client.ok("switch_workspace", { workspace: "2" });
  if (COMPOSITOR === "sway" && (await client.call("screenshot", { window_id: probe.id })).isError) {
    expect(await client.fails("screenshot", { window_id: probe.id })).toContain("can capture only what is on screen");
  } else {
    const shot = await screenshot(client, { window_id: probe.id });
    expect(corners(shot, probe)).toEqual(QUARTERS);
    expect(shot.text).toContain("may be old");
  }
  expect(await client.json("get_active_window")).toBeNull();
});

test("a title that changed since the last capture is noted", async () => {
  const foot = await openFoot(desktop, client, String.raw`read line; printf '\033]0;Second\007'; sleep 1000`);
  expect(await client.ok("screenshot", { window_id: foot.id })).not.toContain("title has changed");
  await client.ok("key_press", { keys: "Return" });
  await until(async () => (await client.json("get_active_window")).title === "Second");
  expect(await client.ok("screenshot", { window_id: foot.id })).toContain(
    'title has changed since the last capture, when it was "foot"',
  );
});

test("while the screen is locked, input and window capture are refused", async () => {
  desktop.spawn("exec swaylock");
  await eventually(async () =>
    expect(await client.fails("screenshot", { window_id: probe.id })).toContain("screen is locked"),
  );
  for (const [tool, input] of [
    ["type_text", { text: "guess" }],
    ["key_press", { keys: "ctrl+u" }],
    ["mouse_click", { x: 5, y: 5 }],
    ["mouse_move", { x: 5, y: 5 }],
  ]) {
    expect(await client.fails(tool, input)).toContain("screen is locked");
  }
});
