import { afterAll, beforeAll, expect, test } from "bun:test";
import { connect, SERVER } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openFoot } from "../support/programs";

const READ_ONLY = `list_windows get_active_window list_workspaces list_outputs list_layers umbriel_info list_actions
  config_options read_config clipboard_read screenshot screenshot_with_ocr find_text_on_screen wait_for_text
  wait_for_change health_check desktop_status wait_for_window observe`.split(/\s+/);
const CHANGING = `switch_workspace move_window_to_workspace focus_window close_window kill_window toggle_floating
  toggle_fullscreen toggle_overview resize_window set_workspace_layout run_action launch_app mouse_move mouse_click
  mouse_scroll mouse_drag type_text key_press clipboard_write click_text start_recording stop_recording set_option
  reset_option set_keybind remove_keybind add_rule replace_rule remove_rule apply_config_change place_window
  swap_windows arrange_windows agent_grid set_appearance set_audio set_network set_bluetooth set_brightness
  control_media notify power_action manage_system act use_desktop`.split(/\s+/);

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

async function namesListed(...args) {
  await using other = await connect(desktop.env, { args });
  return (await other.client.listTools()).tools.map(({ name }) => name).sort();
}

test("the tool list is pinned, truly annotated and the same in every profile", async () => {
  const { tools } = await client.client.listTools();
  const named = (readOnly) =>
    tools.filter(({ annotations }) => annotations.readOnlyHint === readOnly).map(({ name }) => name);
  expect(named(true).sort()).toEqual(READ_ONLY.toSorted());
  expect(named(false).sort()).toEqual(CHANGING.toSorted());
  expect(await namesListed("--profile", "read-only")).toEqual([...READ_ONLY, ...CHANGING].sort());
  expect(await namesListed("--toolsets", "clipboard")).toEqual(["clipboard_read", "clipboard_write"]);
  expect(await namesListed("--toolsets", "clipboard", "--confirm-launch")).toContain("confirm_launch");
});

test("the list is small, and its schemas use nothing that a client drops", async () => {
  await using fullest = await connect(desktop.env, { args: ["--confirm-launch"] });
  const listing = await fullest.client.listTools();
  const text = JSON.stringify(listing);
  expect(Buffer.byteLength(text)).toBeLessThan(36_000);
  expect(text).not.toMatch(/"\$ref"|"\$defs"|"type":\[|"outputSchema"/);
  for (const { inputSchema } of listing.tools) {
    expect(Object.keys(inputSchema).filter((key) => key.endsWith("Of"))).toEqual([]);
    for (const schema of Object.values(inputSchema.properties)) expect(schema).toBeObject();
  }
  const instructions = client.client.getInstructions();
  expect(Buffer.byteLength(instructions)).toBeLessThan(2000);
  expect(instructions).toContain("ask before taking them over");
});

test("results are content blocks only", async () => {
  const result = await client.client.callTool({ name: "screenshot" });
  expect(Object.keys(result)).toEqual(["content"]);
  expect(result.content).toMatchObject([{ type: "image", mimeType: "image/jpeg" }, { type: "text" }]);
});

test("arguments: null and numeric strings pass; unknown keys and blank ids do not", async () => {
  const foot = await openFoot(desktop, client);
  expect(await client.ok("mouse_move", { x: "12", y: 34, window_id: null })).toContain("(12, 34)");
  expect(await client.fails("close_window", { id: foot.id })).toMatch(/unknown argument "id"; valid ones: .*window_id/);
  expect(await client.fails("close_window", { window_id: " " })).toContain("must not be blank");
  expect(await client.fails("mouse_move", { x: 1.5, y: 1 })).toContain("x: Invalid integer");
  expect(await client.fails("mouse_click", { button: "fourth" })).toContain('"left" | "right"');
  expect(await client.fails("type_text")).toContain("text is required");
  expect(await client.fails("no_such_tool")).toContain("list_windows");
  expect(await client.json("list_windows")).toHaveLength(1);
});

test("a refusal names the profile", async () => {
  await using reader = await connect(desktop.env, { args: ["--profile", "read-only"] });
  expect(await reader.fails("key_press", { keys: "a" })).toContain(
    "needs the no-exec profile, and this server runs as read-only",
  );
  await using careful = await connect(desktop.env, { args: ["--profile", "no-exec"] });
  expect(await careful.fails("launch_app", { command: "foot" })).toContain("needs the full profile");
});

test("a long wait sends progress", async () => {
  const seen = [];
  await client.call(
    "wait_for_window",
    { match: "never", timeout_ms: 4500 },
    { onprogress: ({ progress }) => seen.push(progress) },
  );
  expect(seen.slice(0, 1)).toEqual([2]);
});

test("piped requests are answered, broken and oversized lines get errors, and stdout holds only protocol", async () => {
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "pipe", version: "0" } };
  const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const lines = [
    request(1, "initialize", params),
    "{broken",
    "",
    "x".repeat(65 * 1024 * 1024),
    `${request(2, "tools/list", {})}\r`,
  ];
  const server = Bun.spawn(SERVER, { env: desktop.env, stdin: Buffer.from(lines.join("\n")) });
  const replies = (await server.stdout.text())
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(replies.map(({ id, error }) => id ?? error.code).sort()).toEqual([-32600, -32700, 1, 2]);
  expect(await server.exited).toBe(0);
});

test("call runs one tool from a shell, under the same rules", () => {
  const run = (...args) => {
    const { exitCode, stdout, stderr } = Bun.spawnSync([...SERVER, "call", ...args], {
      env: desktop.env,
      stdin: Buffer.from('{"x":7,"y":8}'),
    });
    return [exitCode, `${stdout}`, `${stderr}`];
  };
  expect(JSON.parse(run("list_outputs")[1])).toMatchObject([{ name: "HEADLESS-1" }]);
  expect(run("mouse_move", "-")).toEqual([0, expect.stringContaining("(7, 8)"), ""]);
  expect(run("--profile", "read-only", "mouse_move", '{"x":1,"y":1}')).toEqual([
    1,
    "",
    expect.stringContaining("no-exec"),
  ]);
  expect(run("mouse_move", "{x: 1}")).toEqual([2, "", expect.stringContaining("JSON")]);
});
