import { afterEach, beforeEach, expect, test } from "bun:test";
import { startLaptop } from "../support/laptop";
import { NM, NM_PATH, WIFI_PASSWORD as password, startNetworkManager, WLAN } from "../support/laptop-services";
import { eventually, until } from "../support/until";

let laptop, client, manager;
beforeEach(async () => {
  laptop = await startLaptop();
  [manager, client] = await Promise.all([startNetworkManager(laptop), laptop.connect()]);
});
afterEach(() => laptop[Symbol.asyncDispose]());

const connect = (ssid, more = {}) => ({ action: "connect", ssid, ...more });
const added = () => manager.calls(NM_PATH, "AddAndActivateConnection");
const active = () => manager.get(NM_PATH, NM, "ActiveConnections");
const status = async () =>
  JSON.parse((await client.ok("desktop_status", { sections: ["network"] })).slice("network: ".length));

test("switches the radio, and does not call a blocked one on", async () => {
  expect(await client.ok("set_network", { wifi: false })).toBe("confirmed: wifi true -> false.");
  expect(await manager.get(NM_PATH, NM, "WirelessEnabled")).toBe(false);
  expect(await client.ok("set_network", { wifi: false })).toStartWith("unchanged");
  expect(await client.fails("set_network", connect("Home"))).toContain("wifi: true");
  await manager.set(NM_PATH, NM, "WirelessHardwareEnabled", ["b", false]);
  expect(await client.fails("set_network", { wifi: true })).toMatch(/^not_confirmed.*airplane/);
});

test("connects with the exact secret, disconnects, reconnects from the profile and forgets", async () => {
  const ssid = '-a:b\\c "é"';
  await manager.addAccessPoint(ssid, 70);
  const text = await client.ok("set_network", connect(ssid, { password }));
  expect(text).toBe(`confirmed: Wi-Fi connection none -> ${JSON.stringify(ssid)}.`);
  const [[settings]] = await added();
  expect(settings["802-11-wireless-security"]).toEqual({ "key-mgmt": "wpa-psk", psk: password });
  expect(await status()).toMatchObject({ connected: [{ name: ssid, signal: 70 }], saved: [ssid] });
  expect(JSON.stringify(await status())).not.toContain("rect:ho");
  expect(await client.ok("set_network", connect(ssid))).toStartWith("unchanged");
  expect(await client.ok("set_network", { action: "disconnect", ssid: "Another" })).toStartWith("unchanged");
  expect(await client.ok("set_network", { action: "disconnect" })).toStartWith("confirmed");
  expect(await active()).toEqual([]);
  expect(await client.ok("set_network", connect(ssid))).toStartWith("confirmed");
  expect(await added()).toHaveLength(1);
  expect(await client.ok("set_network", { action: "forget", ssid })).toContain("1 -> 0");
  expect(await manager.profiles()).toEqual([]);
});

test("a wrong password saves nothing, spares the working profile and is never repeated", async () => {
  await manager.addAccessPoint("Home", 70);
  await client.ok("set_network", connect("Home", { password }));
  await client.ok("set_network", { action: "disconnect" });
  const before = await manager.profiles();
  for (const secret of ["wrong-secret", "password"]) {
    expect(await client.fails("set_network", connect("Home", { password: secret }))).toBe(
      "not_confirmed: Wi-Fi connection: It failed to connect: the password is wrong or missing. Nothing was saved.",
    );
  }
  expect(await manager.profiles()).toEqual(before);
  const echo = "raise dbus.exceptions.DBusException('bad psk ' + args[0]['802-11-wireless-security']['psk'])";
  await manager.define(NM_PATH, NM, "AddAndActivateConnection", "a{sa{sv}}oo", "oo", echo);
  for (const secret of ["wrong-secret", "secret", `${"secret".repeat(999)}`, "secret\0secret"]) {
    expect(await client.fails("set_network", connect("Home", { password: secret }))).not.toContain("secret");
  }
});

test("never starts a saved hotspot in place of joining the network of its name", async () => {
  await manager.addAccessPoint("Home", 70);
  const hotspot = {
    connection: { id: "Hotspot", type: "802-11-wireless" },
    "802-11-wireless": { ssid: Buffer.from("Home"), mode: "ap" },
  };
  await manager.call(`${NM_PATH}/Settings`, `${NM}.Settings`, "AddConnection", "a{sa{sv}}", hotspot);
  expect(await client.fails("set_network", connect("Home"))).toContain("give its password");
  expect(await active()).toEqual([]);
});

test("a cancelled attempt leaves no profile", async () => {
  await manager.addAccessPoint("Slow", 70);
  const slow = `profile = objects['${NM_PATH}/Settings'].AddConnection(dict(args[0], connection={'id': 'Slow', 'type': '802-11-wireless'}))
ret = (profile, objects['/org/freedesktop'].AddActiveConnection([], profile, '/', 'slow', 1))`;
  await manager.define(NM_PATH, NM, "AddAndActivateConnection", "a{sa{sv}}oo", "oo", slow);
  const cancel = new AbortController();
  const attempt = client.call("set_network", connect("Slow", { password }), { signal: cancel.signal }).catch(() => {});
  await until(async () => (await active()).length === 1);
  cancel.abort();
  await attempt;
  await eventually(async () => expect(await manager.profiles()).toEqual([]));
});

test("picks the right security, and never an open twin", async () => {
  const kinds = { Open: 0, Three: 0x400, Work: 0x200, Twin: 0x100 };
  for (const [ssid, flags] of Object.entries(kinds)) await manager.addAccessPoint(ssid, 40, flags);
  await manager.addAccessPoint("Twin", 99, 0);
  expect(await client.fails("set_network", connect("Work", { password }))).toContain("enterprise");
  expect(await client.fails("set_network", connect("Twin"))).toContain("give its password");
  expect(await client.fails("set_network", connect("Open", { password }))).toContain("impostor");
  expect(await client.fails("set_network", connect("open"))).toContain("not in range");
  expect(await added()).toEqual([]);
  await client.ok("set_network", connect("Open"));
  await client.ok("set_network", connect("Three", { password }));
  await client.ok("set_network", connect("Unseen", { password, hidden: true }));
  const sent = (await added()).map(([one]) => [
    one["802-11-wireless"].hidden,
    one["802-11-wireless-security"]?.["key-mgmt"],
  ]);
  expect(sent).toEqual([
    [false, undefined],
    [false, "sae"],
    [true, "wpa-psk"],
  ]);
});

test("lists each nearby network once, and reaches one whose name is not text", async () => {
  for (const [ssid, strength] of [
    ["Home", 30],
    ["Home", 80],
    ["", 90],
  ])
    await manager.addAccessPoint(ssid, strength);
  const odd = await manager.addAccessPoint("odd", 50, 0);
  await manager.set(odd, `${NM}.AccessPoint`, "Ssid", ["ay", Buffer.from([0xff, 0x41])]);
  const nearby = [
    { ssid: "Home", signal: 80, security: "wpa-psk" },
    { ssid: "hex:ff41", signal: 50, security: "open" },
  ];
  expect((await status()).nearby).toEqual(nearby);
  expect(await manager.calls(WLAN, "RequestScan")).toEqual([]);
  expect(await client.ok("set_network", { action: "scan" })).toEndWith(JSON.stringify(nearby));
  await client.ok("set_network", connect("hex:ff41"));
  expect([...(await added())[0][0]["802-11-wireless"].ssid]).toEqual([0xff, 0x41]);
});

test("refuses arguments that do not belong together before changing anything", async () => {
  for (const input of [{ action: "forget" }, { ssid: "Home" }, { action: "forget", ssid: "Home", password }]) {
    expect(await client.fails("set_network", { wifi: false, ...input })).toStartWith("Nothing was done");
  }
  expect(await manager.get(NM_PATH, NM, "WirelessEnabled")).toBe(true);
});
