import { afterEach, beforeEach, expect, test } from "bun:test";
import { startLaptop } from "../support/laptop";
import { ADAPTER, startBluez } from "../support/laptop-services";
import { eventually, until } from "../support/until";

let laptop, client, bluez;
beforeEach(async () => {
  laptop = await startLaptop();
  [bluez, client] = await Promise.all([startBluez(laptop), laptop.connect()]);
});
afterEach(() => laptop[Symbol.asyncDispose]());

const ADDRESS = "AA:BB:CC:00:00:01";
const adapter = (property) => bluez.get(ADAPTER, "org.bluez.Adapter1", property);
const device = (path, property) => bluez.get(path, "org.bluez.Device1", property);

test("powers, pairs, connects, disconnects and forgets", async () => {
  const path = await bluez.addDevice(ADDRESS, "Buds");
  expect(await client.ok("set_bluetooth", { powered: false })).toBe("confirmed: powered true -> false.");
  expect(await client.fails("set_bluetooth", { action: "pair", device: "Buds" })).toContain("powered: true");
  await client.ok("set_bluetooth", { powered: true, action: "pair", device: ADDRESS.toLowerCase() });
  expect([await adapter("Powered"), await device(path, "Paired"), await device(path, "Trusted")]).toEqual([
    true,
    true,
    true,
  ]);
  expect(await client.ok("set_bluetooth", { action: "pair", device: "Buds" })).toStartWith("unchanged");
  await client.ok("set_bluetooth", { action: "connect", device: "Buds" });
  expect(await client.ok("desktop_status")).toContain('bluetooth: {"powered":true,"connected":["Buds"]}');
  await client.ok("set_bluetooth", { action: "disconnect", device: "Buds" });
  expect(await device(path, "Connected")).toBe(false);
  await client.ok("set_bluetooth", { action: "forget", device: "Buds" });
  expect(await bluez.calls(ADAPTER, "RemoveDevice")).toEqual([[path]]);
});

test("a scan lists what it finds, and ends even when cancelled", async () => {
  await bluez.addDevice(ADDRESS, "Buds");
  expect(await client.ok("set_bluetooth", { action: "scan", scan_seconds: 1 })).toContain(`"address":"${ADDRESS}"`);
  expect(await adapter("Discovering")).toBe(false);
  const cancel = new AbortController();
  client.call("set_bluetooth", { action: "scan", scan_seconds: 30 }, { signal: cancel.signal }).catch(() => {});
  await until(() => adapter("Discovering"));
  cancel.abort();
  await eventually(async () => expect(await adapter("Discovering")).toBe(false), 20_000);
});

test("looks for a device that is not known yet before pairing", async () => {
  const pairing = client.ok("set_bluetooth", { action: "pair", device: "Mouse", scan_seconds: 30 });
  await until(() => adapter("Discovering"));
  const path = await bluez.call("/", "org.bluez.Mock", "AddDevice", "sss", "hci0", ADDRESS, "Mouse");
  expect(await pairing).toStartWith("confirmed");
  expect(await device(path, "Paired")).toBe(true);
});

test("never guesses between two devices of one name", async () => {
  const paths = [await bluez.addDevice(ADDRESS, "Buds"), await bluez.addDevice("AA:BB:CC:00:00:02", "Buds")];
  for (const action of ["pair", "connect", "forget"]) {
    expect(await client.fails("set_bluetooth", { action, device: "Buds" })).toContain("AA:BB:CC:00:00:02");
  }
  for (const path of paths) expect(await device(path, "Paired")).toBe(false);
});

test("believes the state, not the reply", async () => {
  const path = await bluez.addDevice(ADDRESS, "Buds");
  await bluez.define(path, "org.bluez.Device1", "Connect", "", "", "");
  expect(await client.fails("set_bluetooth", { action: "connect", device: "Buds" })).toStartWith(
    'not_confirmed: "Buds" connected is false, not true.',
  );
  await bluez.define(
    path,
    "org.bluez.Device1",
    "Pair",
    "",
    "",
    "raise dbus.exceptions.DBusException('Authentication Failed')",
  );
  expect(await client.fails("set_bluetooth", { action: "pair", device: "Buds" })).toContain("pairing mode");
  expect(await device(path, "Trusted")).toBe(false);
});

test("leaves alone a pairing that the user has under way", async () => {
  const path = await bluez.addDevice(ADDRESS, "Buds");
  const busy = "raise dbus.exceptions.DBusException('In Progress', name='org.bluez.Error.InProgress')";
  await bluez.define(path, "org.bluez.Device1", "Pair", "", "", busy);
  await bluez.define(path, "org.bluez.Device1", "CancelPairing", "", "", "");
  expect(await client.fails("set_bluetooth", { action: "pair", device: "Buds" })).toContain("In Progress");
  expect(await bluez.calls(path, "CancelPairing")).toEqual([]);
});
