import { expect, test } from "bun:test";
import { connect } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openRecordingFoot } from "../support/programs";
import { eventually, until } from "../support/until";

async function freeze(client, { id }) {
  const { pid } = (await client.json("list_windows", { detail: true })).find((window) => window.id === id);
  process.kill(pid, "SIGSTOP");
  return () => process.kill(pid, "SIGCONT");
}

test("a frozen application is not sent so much that the compositor drops it", async () => {
  await using desktop = await startDesktop({ compositor: "sway" });
  await using client = await connect(desktop.env);
  const foot = await openRecordingFoot(desktop, client);
  await client.ok("mouse_click", { x: 9, y: 9 });
  const thaw = await freeze(client, foot);
  expect(await client.ok("type_text", { text: "a" })).toContain("has not read all of them");
  expect(await client.fails("mouse_scroll", { amount: 1000 })).toMatch(/stopped after \d{2,3} of 1000 notches.*frozen/);
  // What earlier calls left unread still counts.
  expect(await client.fails("type_text", { text: "b".repeat(200) })).toMatch(/after 16 of 200 characters.*frozen/);
  thaw();
  await client.ok("type_text", { text: "c" });
  await eventually(() => expect(foot.received()).toBe(`a${"b".repeat(16)}c`));
});

test("a frozen bystander does not hold up typing", async () => {
  await using desktop = await startDesktop({ compositor: "sway" });
  await using client = await connect(desktop.env);
  const bystander = await openRecordingFoot(desktop, client);
  const foot = await openRecordingFoot(desktop, client);
  await client.ok("type_text", { text: "." });
  await freeze(client, bystander);
  await client.ok("mouse_scroll", { x: 9, y: 9, window_id: bystander.id });
  await until(async () => (await client.json("get_active_window")).id === foot.id);
  await client.ok("type_text", { text: "one\né\n世\nlast" });
  await eventually(() => expect(foot.received()).toBe(".one\ré\r世\rlast"));
});
