import { afterEach, beforeEach, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { totalmem } from "node:os";
import { join } from "node:path";
import { optionalServices } from "../../src/services/status";
import { startLaptop } from "../support/laptop";
import {
  addBacklight,
  startBluez,
  startNetworkManager,
  startPipewire,
  startPowerProfiles,
  startUpower,
} from "../support/laptop-services";

let laptop, client;
beforeEach(async () => {
  laptop = await startLaptop();
  client = await laptop.connect();
});
afterEach(() => laptop[Symbol.asyncDispose]());

const linesOf = async (input) => (await client.ok("desktop_status", input)).split("\n");

test("an absent service is one line in the status and a named package in a setter's error", async () => {
  expect((await linesOf()).slice(1)).toEqual([
    "battery: none. UPower is not running.",
    "power_profile: none. power-profiles-daemon is not running.",
    "audio: none. PipeWire is not running.",
    "network: none. NetworkManager is not running.",
    "bluetooth: none. BlueZ is not running.",
    "brightness: none. No display has a backlight.",
    "media: []",
  ]);
  rmSync(join(laptop.env.PATH, "pw-dump"));
  const packages = [
    ["set_audio", { muted: true }, / pipewire/],
    ["set_network", { wifi: true }, / network-?manager\b/i],
    ["set_bluetooth", { powered: true }, / bluez/],
    ["power_action", { action: "power_profile", profile: "balanced" }, / power-profiles-daemon/],
    ["notify", { title: "x" }, / mako/],
  ];
  for (const [tool, input, name] of packages)
    expect((await client.fails(tool, input)).split(/install it:/i)[1]).toMatch(name);
});

test("reads a whole laptop; frozen services hide no other, and are read again once they wake", async () => {
  addBacklight(laptop, "panel", "raw", 300, 1000);
  const [upower, bluez, { daemon }] = await Promise.all(
    [startUpower, startBluez, startPipewire, startNetworkManager, startPowerProfiles].map((start) => start(laptop)),
  );
  const healthy = [
    'battery: {"percent":63,"state":"discharging","minutes_to_empty":120}',
    'power_profile: {"active":"balanced","available":["power-saver","balanced","performance"]}',
    'audio: {"output":{"device":"Speakers","volume":100,"muted":false},"input":{"device":"Microphone","volume":100,"muted":false}}',
    'network: {"connectivity":"full","wifi":"on","connected":[]}',
    'bluetooth: {"powered":true,"connected":[]}',
    'brightness: [{"device":"panel","percent":30}]',
    "media: []",
  ];
  expect((await linesOf()).slice(1)).toEqual(healthy);
  const missing = (await optionalServices(laptop.env)).filter(({ problem }) => problem).map(({ name }) => name);
  expect(missing).toEqual(["notifications", "appearance"]);
  const frozen = [upower.process, bluez.process, daemon];
  for (const service of frozen) service.kill("SIGSTOP");
  const late = (line) =>
    /^(battery|audio|bluetooth)/.test(line) ? expect.stringMatching(/: unreadable.* within 2 s/) : line;
  expect((await linesOf()).slice(1)).toEqual(healthy.map(late));
  for (const service of frozen) service.kill("SIGCONT");
  expect((await linesOf()).slice(1)).toEqual(healthy);
});

test("gives only the sections asked for, even with no bus and in the read-only profile", async () => {
  client = await laptop.connect(
    { args: ["--profile", "read-only"] },
    { DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${laptop.home}/none` },
  );
  const [network, system, ...rest] = await linesOf({ sections: ["network", "system", "network"] });
  expect([network, rest]).toEqual(["network: none. NetworkManager is not running.", []]);
  const { memory_gib: memory, kernel } = JSON.parse(system.slice("system: ".length));
  expect(memory.total).toBeCloseTo(totalmem() / 2 ** 30, 0);
  expect(kernel).toMatch(/^\d+\./);
  expect(await client.fails("set_audio", { muted: true })).toContain("no-exec");
});
