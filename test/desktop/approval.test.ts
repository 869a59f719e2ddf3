import { afterAll, beforeAll, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/client";
import { codeIn, configHome } from "../support/config";
import { startDesktop } from "../support/desktop";
import { openFoot, openRecordingFoot } from "../support/programs";
import { eventually, until } from "../support/until";

let desktop = null;
beforeAll(async () => {
  desktop = await startDesktop({ outputs: [{ width: 800, height: 600 }] });
});
afterAll(() => desktop.stop());

const args = ["--confirm-launch"];
const accept = (content) => ({ action: "accept", content });
const started = (name) => existsSync(join(desktop.home, name));
const launch = (name) => ({ command: `touch ${join(desktop.home, name)}; exec foot` });

test("with --confirm-launch a program starts only on a yes", async () => {
  const answers = [
    accept({ start: false }),
    { action: "decline" },
    accept({ start: true, allow_rest_of_session: true }),
  ];
  const messages = [];
  const elicit = ({ message }) => answers[messages.push(message) - 1];
  await using client = await connect(desktop.env, { args, elicit });
  for (const name of ["no", "declined"])
    expect(await client.ok("launch_app", launch(name))).toContain("did not approve");
  for (const name of ["yes", "unasked"]) await client.ok("launch_app", launch(name));
  await until(() => started("yes") && started("unasked"));
  expect([started("no"), started("declined")]).toEqual([false, false]);
  expect(messages).toEqual(["no", "declined", "yes"].map((name) => expect.stringContaining(launch(name).command)));
});

test("without dialogs a launch waits for its own code", async () => {
  await using client = await connect(desktop.env, { args });
  const held = await client.ok("launch_app", launch("held"));
  const confirmation = codeIn(await client.ok("launch_app", launch("confirmed")));
  expect(held).toMatch(/\n\nOnly after .*confirm_launch/);
  await client.fails("apply_config_change", { confirmation: codeIn(held) });
  await client.ok("confirm_launch", { confirmation, allow_rest_of_session: true });
  await until(() => started("confirmed"));
  await client.fails("confirm_launch", { confirmation });
  expect(await client.ok("launch_app", launch("next"))).toContain("Nothing was started yet");
  expect([started("held"), started("next")]).toEqual([false, false]);
});

test("act takes no step that would use a code, and leaves the code unused", async () => {
  await using home = configHome("");
  const env = { ...desktop.env, HOME: home.home, PATH: home.env.PATH };
  const server = await home.serve({ env, args, elicit: null });
  const edit = { key: "layout.gap", value: 1 };
  const confirmation = codeIn(await server.ok("launch_app", launch("batched")));
  for (const step of [
    { tool: "confirm_launch", arguments: { confirmation } },
    { tool: "apply_config_change", arguments: { confirmation: codeIn(await server.ok("set_option", edit)) } },
    { tool: "set_option", arguments: edit },
  ]) {
    expect(await server.fails("act", { steps: [step] })).toContain("Call it by itself");
  }
  expect(started("batched")).toBe(false);
  expect(await server.ok("read_config")).not.toContain("gap");
  await server.ok("confirm_launch", { confirmation });
  await until(() => started("batched"));
});

test("the user picks what a screenshot shows, and the agent's own captures never ask", async () => {
  const dialogs = [];
  const pick = (dialog) => accept({ target: dialog.requestedSchema.properties.target.enum[dialogs.push(dialog) + 1] });
  await using client = await connect(desktop.env, { elicit: pick });
  const window = await openFoot(desktop, client);
  const [{ name: output }] = await client.json("list_outputs");
  await client.ok("screenshot");
  await client.ok("screenshot", { output, ask_user_what_to_capture: true });
  expect(dialogs).toEqual([]);
  expect(await client.ok("screenshot", { ask_user_what_to_capture: true })).toContain(window.app_id);
  const { target, ...others } = dialogs[0].requestedSchema.properties;
  expect([target.enum.slice(0, 3), others]).toEqual([["screen", `output:${output}`, `window:${window.id}`], {}]);

  await using plain = await connect(desktop.env);
  const choices = await plain.call("screenshot", { ask_user_what_to_capture: true });
  expect(choices.text).toContain(JSON.stringify({ window_id: window.id }));
  expect(choices.image).toBeUndefined();
});

test("a recording's dialog also asks for its length, unless that was given", async () => {
  const fields = [];
  const elicit = ({ requestedSchema }) => fields.push(requestedSchema.properties) && { action: "cancel" };
  await using client = await connect(desktop.env, { elicit });
  expect(await client.ok("start_recording", { ask_user_what_to_capture: true })).toContain("Nothing was captured");
  await client.ok("start_recording", { ask_user_what_to_capture: true, duration_seconds: 5 });
  expect(fields.map(Object.keys)).toEqual([["target", "duration"], ["target"]]);
  expect(fields[0].target.enum).not.toContain("screen");
  expect(fields[0].duration).toMatchObject({ default: "30", enum: ["30", "60", "120", "300", "600", "1800", "3600"] });
});

test("no input reaches the desktop while a dialog is open", async () => {
  await using home = configHome("");
  const refusals = [];
  async function elicit() {
    refusals.push(await server.fails("type_text", { text: "y" }), await server.fails("mouse_click", { x: 9, y: 9 }));
    return { action: "decline" };
  }
  const server = await home.serve({ env: { ...desktop.env, HOME: home.home, PATH: home.env.PATH }, elicit });
  const terminal = await openRecordingFoot(desktop, server);
  await server.ok("set_option", { key: "layout.gap", value: 1 });
  expect(refusals).toEqual(Array(2).fill(expect.stringContaining("a dialog is waiting")));
  await server.ok("type_text", { text: "after" });
  await eventually(() => expect(terminal.received()).toBe("after"));
});
