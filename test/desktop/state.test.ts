import { afterAll, beforeAll, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/client";
import { outputName, startDesktop } from "../support/desktop";
import { openFoot } from "../support/programs";

let desktop;
let client;
beforeAll(async () => {
  const outputs = [
    { width: 1920, height: 1080, x: 0 },
    { width: 1600, height: 1200, x: 1920, scale: 2, transform: "90" },
  ];
  desktop = await startDesktop({ outputs });
  client = await connect(desktop.env);
  await client.ok("mouse_click", { x: 500, y: 500 });
});
afterAll(async () => {
  await client.close();
  await desktop.stop();
});

test("an empty desktop has outputs and workspaces, and no window", async () => {
  expect(await client.json("list_windows")).toEqual([]);
  expect(await client.json("get_active_window")).toBeNull();
  const outputs = (await client.json("list_outputs")).toSorted((a, b) => a.position.x - b.position.x);
  expect(outputs).toMatchObject([
    {
      name: outputName(1),
      enabled: true,
      position: { x: 0, y: 0 },
      logical_size: { width: 1920, height: 1080 },
      scale: 1,
    },
    {
      name: outputName(2),
      position: { x: 1920, y: 0 },
      logical_size: { width: 600, height: 800 },
      scale: 2,
      transform: "90",
    },
  ]);
  expect(outputs[1].mode).toMatch(/^1600x1200@\d+\.\d\dHz$/);
  const shown = (await client.json("list_workspaces")).filter(({ active }) => active);
  expect(shown.map(({ id }) => id).sort()).toEqual(outputs.map((output) => output.active_workspace).sort());
});

test("a launch returns its window, which the lists then show", async () => {
  const text = await client.ok("launch_app", {
    command: `foot --app-id=Launched --title='it'\\''s "x"' sleep 1000`,
    timeout_ms: 30_000,
  });
  const [, id] = /^confirmed: window (\S+) /.exec(text);
  const active = await client.json("get_active_window");
  expect(active).toMatchObject({
    id,
    app_id: "Launched",
    title: `it's "x"`,
    output: outputName(1),
    on_screen: "fully",
  });
  expect(Object.keys(active).join(" ")).toBe(
    "id app_id title output workspace visible floating fullscreen minimized x y w h has_keyboard_focus on_screen",
  );
  const detailed = await client.json("get_active_window", { detail: true });
  expect(detailed.id).toBe(id);
  expect(Object.keys(detailed).length).toBeGreaterThan(Object.keys(active).length);
});

test("filters combine", async () => {
  const other = await openFoot(desktop, client);
  const ids = async (input) => (await client.json("list_windows", input)).map(({ id }) => id);
  const [launched] = await ids({ app_id: "launched" });
  expect(await ids({ workspace: other.workspace, output: outputName(1) })).toEqual([other.id, launched]);
  expect(await ids({ app_id: "launch" })).toEqual([]);
  expect(await ids({ app_id: "launched", output: outputName(2) })).toEqual([]);
  expect(await ids({ workspace: 60, pid: null })).toEqual([]);
  expect(await client.fails("list_windows", { output: "DP-9" })).toContain(outputName(2));
});

test("a window that the command does not name is returned with a doubt", async () => {
  writeFileSync(join(desktop.home, "wrapper"), "exec foot --app-id=elsewise sleep 1000");
  const text = await client.ok("launch_app", { command: `sh ${desktop.home}/wrapper`, timeout_ms: 30_000 });
  expect(text).toMatch(/^confirmed: .*"elsewise".*check that it is the one you meant/);
});

test("a launch that opens no window says so", async () => {
  const text = await client.fails("launch_app", { command: "no-such-program --flag", timeout_ms: 200 });
  expect(text).toMatch(/^not_confirmed: .*no window appeared.*"no-such-program" is not on/);
});
