import { expect, test } from "bun:test";
import { contains } from "../../src/base/geometry";
import { desktopForFile, itemIn, observed, openForm, step } from "../support/forms";
import { openFoot } from "../support/programs";
import { until } from "../support/until";

const { desktop, client } = await desktopForFile({ outputs: [{ width: 1920, height: 1080, scale: 1.5 }] });

function changedBox(text) {
  const [width, height, x, y] = /^changed: (\d+)x(\d+) at \((-?\d+), (-?\d+)\)/.exec(text).slice(1).map(Number);
  return { x, y, width, height };
}

function atRest(area, timeout_ms) {
  return until(async () => (await client.ok("wait_for_change", { ...area, timeout_ms })).startsWith("no change"));
}

test("a blinking cursor is no change; one character typed since the last picture is, whatever was searched", async () => {
  const foot = await openFoot(desktop, client, "echo ready; cat", { options: ["-o", "cursor.blink=yes"] });
  const area = { window_id: foot.id };
  await client.ok("wait_for_text", { ...area, target: "ready" });
  // A headless compositor paints the pointer once the input devices exist.
  await client.ok("mouse_move", { x: 600, y: 400 });
  await client.ok("screenshot", area);
  await atRest(area, 2000);
  for (const text of ["l", "."]) {
    await client.ok("type_text", { text });
    await client.ok("find_text_on_screen", { ...area, target: "ready" });
    const result = await client.call("wait_for_change", area);
    expect(result.text).toContain("settled after");
    expect(changedBox(result.text).width).toBeLessThan(30);
    expect(result.image.length).toBeGreaterThan(0);
  }
  expect(await client.call("wait_for_change", { ...area, timeout_ms: 100 })).toMatchObject({
    text: expect.stringMatching(/^no change/),
    image: undefined,
    isError: false,
  });
  await client.ok("close_window", area);
});

test.each(["gtk3", "gtk4"])(
  "wakes for a late answer in %s, and neither caret nor spinner holds it up",
  async (toolkit) => {
    await using form = await openForm(desktop, client, toolkit, ["--spinner", "--answer-ms", "700"]);
    const area = { window_id: form.id };
    const before = await observed(client, 'text "Not saved"');
    await client.ok("act", { steps: [step("type_text", { ref: itemIn(before, 'textbox "Name"').ref, text: "Ann" })] });
    await until(async () => (await client.ok("wait_for_change", area)).includes("such as a spinner"));
    await client.ok("mouse_click", { ref: itemIn(before, 'button "Save"').ref });
    const text = await client.ok("wait_for_change", { ...area, settle_ms: 1500, timeout_ms: 30_000 });
    expect(text).toContain("settled after");
    const box = changedBox(text);
    expect(contains(box, { x: box.x, y: itemIn(before, 'text "Not saved"').y })).toBe(true);
  },
);

test("says when the deadline came before the screen settled, and when the window closed", async () => {
  const foot = await openFoot(desktop, client, "while :; do date +%N%N%N%N%N | sha512sum; sleep 0.02; done");
  const area = { window_id: foot.id };
  await until(async () => (await client.ok("wait_for_change", { ...area, timeout_ms: 700 })).includes("not settled"));
  const waiting = client.ok("wait_for_change", { ...area, settle_ms: 5000, timeout_ms: 30_000 });
  await client.ok("screenshot", area);
  await client.ok("close_window", area);
  expect(await waiting).toContain("has closed");
});
