import { afterAll, beforeAll, expect, test } from "bun:test";
import { startLaptop } from "../support/laptop";
import { startPipewire } from "../support/laptop-services";

let laptop, client, wpctl;
beforeAll(async () => {
  laptop = await startLaptop();
  ({ wpctl } = await startPipewire(laptop));
  client = await laptop.connect();
});
afterAll(() => laptop[Symbol.asyncDispose]());

const output = () => wpctl("get-volume", "@DEFAULT_AUDIO_SINK@");

test("sets the output's volume and mute, once", async () => {
  expect(await client.ok("set_audio", { volume: 40, muted: true })).toBe(
    'confirmed: mute of "Speakers" false -> true.\nvolume of "Speakers" 100% -> 40%.',
  );
  expect(output()).toBe("Volume: 0.40 [MUTED]");
  expect(await client.ok("set_audio", { volume: 40, muted: true })).toStartWith("unchanged");
  for (const volume of [0, 1, 33, 99]) {
    expect(await client.ok("set_audio", { volume, muted: false })).toStartWith("confirmed");
    expect(output()).toBe(`Volume: ${(volume / 100).toFixed(2)}`);
  }
});

test("goes over 100% only when asked", async () => {
  const before = output();
  expect(await client.fails("set_audio", { volume: 120 })).toContain("allow_over_100");
  expect(output()).toBe(before);
  await client.ok("set_audio", { volume: 120, allow_over_100: true });
  expect(output()).toBe("Volume: 1.20");
});

test("sets the input without touching the output", async () => {
  const before = output();
  await client.ok("set_audio", { target: "input", volume: 55, muted: true });
  expect(wpctl("get-volume", "@DEFAULT_AUDIO_SOURCE@")).toBe("Volume: 0.55 [MUTED]");
  expect(output()).toBe(before);
  expect(await client.ok("desktop_status")).toContain('"input":{"device":"Microphone","volume":55,"muted":true}');
});

test("switches device by a name that looks like an option, with the volume on the new one", async () => {
  expect(await client.ok("set_audio", { device: "-Headset é", volume: 20 })).toContain('"speakers" -> "headset"');
  expect(wpctl("inspect", "@DEFAULT_AUDIO_SINK@")).toContain('node.name = "headset"');
  expect(output()).toBe("Volume: 0.20");
  const devices = JSON.parse((await client.ok("desktop_status", { sections: ["audio"] })).slice("audio: ".length));
  expect(devices.filter((device) => device.default).map(({ name }) => name)).toEqual(["headset", "microphone"]);
});

test("refuses an unknown device, an input as the output, and an empty request", async () => {
  expect(await client.fails("set_audio", { device: "microphone" })).toContain('Choices: "speakers" or "Speakers"');
  expect(await client.fails("set_audio")).toContain("Nothing to change");
});
