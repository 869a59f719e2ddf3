import { expect, test } from "bun:test";
import { connect } from "../support/client";
import { desktopForFile, itemIn, observed, openForm, step } from "../support/forms";
import { openRecordingFoot } from "../support/programs";
import { eventually, until } from "../support/until";

const { desktop, client } = await desktopForFile();

const type = (text) => step("type_text", { text });

async function withTerminal(work) {
  const foot = await openRecordingFoot(desktop, client);
  await work(foot);
  await client.ok("close_window", { window_id: foot.id });
}

async function expectTyped(foot, text) {
  await client.ok("type_text", { text: "$" });
  await eventually(() => expect(foot.received()).toBe(`${text}$`));
}

test("runs no step when any is invalid", () =>
  withTerminal(async (foot) => {
    for (const [bad, why] of [
      [step("type_text", { txet: "b" }), "txet"],
      [step("no_such_tool", {}), "There is no tool"],
      [step("screenshot", {}), "no input, window or wait tool"],
      [step("act", { steps: [type("b")] }), "no input, window or wait tool"],
      [step("mouse_click", { ref: "e99999" }), "no reference"],
      [step("mouse_click", { x: 5 }), "y"],
      [step("key_press", { keys: "ctrl+nokey" }), "nokey"],
      [type("\x07"), "control"],
    ]) {
      const text = await client.fails("act", { steps: [type("a"), bad] });
      expect(text).toStartWith("No step ran, because step 2 is invalid.");
      expect(text).toContain(why);
    }
    await client.fails("act", { steps: [] });
    await client.fails("act", { steps: Array(101).fill(type("a")) });
    await using reader = await connect(desktop.env, { args: ["--profile", "read-only"] });
    expect(await reader.fails("act", { steps: [type("a")] })).toContain("no-exec profile");
    await using careful = await connect(desktop.env, { args: ["--confirm-launch"] });
    for (const held of [step("launch_app", { command: "foot" }), step("confirm_launch", { confirmation: "1" })]) {
      expect(await careful.fails("act", { steps: [type("a"), held] })).toContain("Call it by itself");
    }
    await expectTyped(foot, "");
  }));

test("stops at a failure or at a wait that runs out, and says which steps ran", () =>
  withTerminal(async (foot) => {
    for (const failing of [
      step("focus_window", { match: "no such window" }),
      step("wait_for_text", { target: "never shown", timeout_ms: 50 }),
      step("wait_for_window", { match: "never opened", timeout_ms: 50 }),
    ]) {
      const text = await client.fails("act", { steps: [type("a"), failing, type("b"), type("c")], settle_ms: 0 });
      expect(text).toStartWith(`Ran step 1. Stopped at step 2 (${failing.tool}):`);
      expect(text).toContain("Did not run steps 3-4.");
      expect(text).toContain(`window ${foot.id} `);
    }
    await expectTyped(foot, "aaa");
  }));

test("keeps the input of concurrent calls apart", () =>
  withTerminal(async (foot) => {
    const batch = (letter) => client.ok("act", { steps: [type(`${letter}\n`), type(`${letter}\n`)], settle_ms: 0 });
    await Promise.all([batch("a"), client.ok("type_text", { text: "x" }), batch("b")]);
    await expectTyped(foot, "a\ra\rxb\rb\r");
  }));

test("runs no further step once cancelled", () =>
  withTerminal(async (foot) => {
    const controller = new AbortController();
    const steps = [type("a"), step("wait_for_text", { target: "never shown", timeout_ms: 30_000 }), type("b")];
    const running = client.call("act", { steps }, { signal: controller.signal }).catch(() => "cancelled");
    await until(() => foot.received() === "a");
    controller.abort();
    expect(await running).toBe("cancelled");
    await expectTyped(foot, "a");
  }));

test("stops when the focus moves and no step moved it", () =>
  withTerminal(async (foot) => {
    const steps = [type("a"), step("wait_for_window", { match: "intruder", timeout_ms: 30_000 }), type("secret")];
    const running = client.fails("act", { steps, settle_ms: 0 });
    await until(() => foot.received() === "a");
    const intruder = await openRecordingFoot(desktop, client, { appId: "intruder" });
    expect(await running).toContain("may have taken over");
    await expectTyped(intruder, "");
    await client.ok("close_window", { window_id: intruder.id });
  }));

test("sees an answer that is drawn a moment after the last click, beside a spinner", async () => {
  await using _form = await openForm(desktop, client, "gtk3", ["--answer-ms", "400", "--spinner"]);
  const { ref } = itemIn(await observed(client, 'button "Save"'), 'button "Save"');
  const text = await client.ok("act", { steps: [step("mouse_click", { ref })], settle_ms: 1500 });
  expect(text).toMatch(/^\+ e\d+ text "Saved"/m);
  expect(text).not.toContain("still changing");
});

test("follows the keyboard into a dialog and back", async () => {
  await using form = await openForm(desktop, client, "gtk3");
  const text = await observed(client, 'button "Clear"');
  const steps = [
    step("type_text", { ref: itemIn(text, 'textbox "Name"').ref, text: "Ann" }),
    step("mouse_click", { ref: itemIn(text, 'button "Clear"').ref }),
    step("wait_for_text", { target: "Clear the form" }),
  ];
  const dialog = await client.ok("act", { steps });
  expect(form.state().name).toBe("Ann");
  const after = await client.ok("act", { steps: [step("mouse_click", { ref: itemIn(dialog, 'button "Yes"').ref })] });
  expect(after).toContain(`window ${form.id} `);
  expect(form.state().name).toBe("");
});
