import { afterAll, beforeAll, expect, test } from "bun:test";
import { connect, SERVER } from "../support/client";
import { startDesktop } from "../support/desktop";
import { openProbe } from "../support/probe";
import { openRecordingFoot } from "../support/programs";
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

const command = (name) => expect(Bun.spawnSync([...SERVER, name], { env: desktop.env }).exitCode).toBe(0);

test("pause stops typing half way, refuses actions, leaves looking alone, and holds for new servers", async () => {
  await using probe = await openProbe(desktop, client, "text");
  const typing = client.fails("type_text", { text: "Ab".repeat(5000), delay_ms: 10 });
  await until(() => probe.received());
  command("pause");
  try {
    const [, sent] = /after (\d+) of 10000 characters.*paused/.exec(await typing);
    await eventually(() => expect(probe.received()).toHaveLength(Number(sent)));
    await eventually(() => expect(probe.keysDown()).toEqual([]));
    await using later = await connect(desktop.env);
    expect(await later.fails("clipboard_write", { text: "x" })).toContain("paused");
    expect(await later.fails("launch_app", { command: `${SERVER.join(" ")} resume` })).toContain("paused");
    expect(await later.fails("stop_recording")).not.toContain("paused");
    expect((await later.call("screenshot")).image).toBeDefined();
  } finally {
    command("resume");
  }
  await client.ok("key_press", { keys: "x" });
});

test("long typing stops when the person uses the keyboard", async () => {
  const foot = await openRecordingFoot(desktop, client);
  let result;
  client.call("type_text", { text: "x".repeat(4000), delay_ms: 20 }).then((done) => (result = done));
  await until(() => foot.received().length > 60);
  expect(result).toBeUndefined();
  await until(async () => (await Bun.spawn(["wtype", "-k", "F9"], { env: desktop.env }).exited) === 0 && result);
  expect(result.text).toMatch(/stopped after \d+ of 4000.*the user is using the mouse or keyboard/);
});

test("concurrent calls never interleave, from one server or from two", async () => {
  const foot = await openRecordingFoot(desktop, client);
  await using second = await connect(desktop.env);
  const texts = [..."abcdef"].map((letter) => letter.repeat(200));
  await Promise.all(texts.map((text, index) => (index % 2 ? client : second).ok("type_text", { text })));
  await eventually(() =>
    expect(
      foot
        .received()
        .match(/(.)\1*/g)
        .sort(),
    ).toEqual(texts),
  );
});
