import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { desktopForFile, itemIn, observed, openForm, step } from "../support/forms";
import { openFoot } from "../support/programs";
import { eventually, until } from "../support/until";
import { openFlag, playVideo, videoPath } from "../support/video";

// One pass of each tool that reads the screen, on a small output. Their own test files draw too much for emulation.

const { desktop, client } = await desktopForFile({ outputs: [{ width: 800, height: 600 }] });

test("observe and act fill in a floating form, and click_text presses its button", async () => {
  await using form = await openForm(desktop, client, "gtk3");
  await client.ok("place_window", { x: 70, y: 40, width: 660, height: 520 });
  const text = await observed(client, 'checkbox "Subscribe"');
  const { x, y } = itemIn(text, 'checkbox "Subscribe"');
  const steps = [
    step("type_text", { ref: itemIn(text, 'textbox "Name"').ref, text: "Zoë" }),
    step("mouse_click", { x, y }),
  ];
  expect(await client.ok("act", { steps })).toMatch(/textbox "Name" = "Zoë"/);
  await client.ok("click_text", { target: "Save", window_id: form.id });
  await eventually(() => expect(form.state()).toMatchObject({ name: "Zoë", subscribe: true, clicks: ["Save"] }));
});

test("waits end when the screen changes, and not while it is still", async () => {
  const script = "echo ready; read line; sleep 1; echo finished; cat";
  const area = { window_id: (await openFoot(desktop, client, script)).id };
  expect(await client.ok("wait_for_text", { ...area, target: "ready" })).toStartWith("Found");
  await until(async () => (await client.ok("wait_for_change", { ...area, timeout_ms: 1000 })).startsWith("no change"));
  await client.ok("key_press", { keys: "Return" });
  expect(await client.ok("wait_for_text", { ...area, target: "finished" })).toStartWith("Found");
  expect(await client.ok("wait_for_change", area)).toStartWith("changed");
  await client.ok("close_window", area);
});

test("a recording shows the screen", async () => {
  const flag = await openFlag(desktop, client);
  const path = videoPath(await client.ok("start_recording", { duration_seconds: 1 }));
  await until(() => !existsSync(path.replace(/mp4$/, "log")));
  const video = await playVideo(path);
  expect([video.colourAt(flag.x + 9, flag.y + 9), video.colourAt(400, 300)]).toEqual(["red", "blue"]);
});
