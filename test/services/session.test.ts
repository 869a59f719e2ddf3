import { afterEach, beforeEach, expect, test } from "bun:test";
import { startLaptop } from "../support/laptop";
import { NOTIFICATIONS, PLAYER, PLAYER_PATH, startNotifications, startPlayer } from "../support/laptop-services";

let laptop, client;
beforeEach(async () => {
  laptop = await startLaptop();
  client = await laptop.connect();
});
afterEach(() => laptop[Symbol.asyncDispose]());

const statusOf = (player) => player.get(PLAYER_PATH, PLAYER, "PlaybackStatus");

test("controls the player that is playing, or the named one", async () => {
  const [idle, playing] = await Promise.all([
    startPlayer(laptop, "a.instance7", "Stopped"),
    startPlayer(laptop, "b", "Playing"),
  ]);
  expect(await client.ok("control_media", { action: "pause" })).toBe('confirmed: player "b" Playing -> Paused.');
  expect(await client.ok("control_media", { action: "pause" })).toStartWith("unchanged");
  expect(await client.ok("control_media", { action: "next" })).toBe('confirmed: player "b" on "First" -> on "Second".');
  expect(await client.ok("control_media", { action: "previous" })).toStartWith("confirmed");
  expect(await client.fails("control_media", { action: "next" })).toStartWith("not_confirmed");
  await client.ok("control_media", { action: "play", player: "a" });
  await client.ok("control_media", { action: "stop", player: "b" });
  expect([await statusOf(idle), await statusOf(playing)]).toEqual(["Playing", "Stopped"]);
  expect(await client.fails("control_media", { action: "play", player: "c" })).toContain('"a.instance7"');
});

test("reaches a player whose whole name is the start of another's", async () => {
  const players = await Promise.all(["vlc", "vlc.instance7"].map((name) => startPlayer(laptop, name, "Playing")));
  await client.ok("control_media", { action: "pause", player: "vlc" });
  expect(await Promise.all(players.map(statusOf))).toEqual(["Paused", "Playing"]);
});

test("a frozen player hides no other, and a title stays one short line", async () => {
  const title = `x\nbattery: fake${"y".repeat(5000)}`;
  const [frozen] = await Promise.all([startPlayer(laptop, "a", "Playing"), startPlayer(laptop, "b", "Paused", title)]);
  frozen.process.kill("SIGSTOP");
  const text = await client.ok("desktop_status", { sections: ["media"] });
  expect(text).toMatch(
    /^media: \[{"player":"b","status":"Paused","title":"x\\nbattery.*"artist":"Ann, Bo".*did not answer.*$/,
  );
  expect(text.length).toBeLessThan(600);
});

test.each([
  ["body body-markup", "-a &lt;b&gt; &amp; \\n"],
  ["body", "-a <b> & \\n"],
])("a notification stays plain text for a daemon with %s", async (capabilities, sent) => {
  const daemon = await startNotifications(laptop, capabilities);
  const input = { title: "--exec <x>", body: "-a <b> & \\n", urgency: "critical", timeout_ms: 900 };
  expect(await client.ok("notify", input)).toContain("notification 1");
  expect(await daemon.calls(NOTIFICATIONS, "Notify")).toEqual([
    ["umbriel-mcp", 0, "", "--exec <x>", sent, [], { urgency: 2 }, 900],
  ]);
});

test("on a private desktop, changes to the machine are refused and notifications stay there", async () => {
  const daemon = await startNotifications(laptop);
  laptop.allowDangerous();
  const apart = await laptop.connect({ args: ["--desktop", "private"] });
  const changes = {
    set_appearance: { dark_mode: true },
    set_audio: { muted: true },
    set_network: { wifi: false },
    set_bluetooth: { powered: false },
    set_brightness: { percent: 5 },
    power_action: { action: "lock" },
    manage_system: { action: "refresh_config", files: ["none"] },
  };
  for (const [tool, input] of Object.entries(changes))
    expect(await apart.fails(tool, input)).toContain("not the private desktop");
  expect(await apart.fails("power_action", { action: "suspend" })).toContain("not the private desktop");
  await apart.call("notify", { title: "Apart" });
  expect(await daemon.calls(NOTIFICATIONS, "Notify")).toEqual([]);
  expect(await apart.ok("desktop_status")).toContain("memory_gib");
});
