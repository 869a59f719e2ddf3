import * as v from "valibot";
import { BusFailure, type MethodCall, type Remote } from "../base/dbus";
import { sleep } from "../base/deadline";
import { Failure, quoted } from "../base/failure";
import { type Change, readUntil } from "./change";
import { Absent, type Context, onBus, pick, readObjects } from "./service";

export interface BluetoothRequest {
  powered?: boolean;
  action?: "scan" | "pair" | "connect" | "disconnect" | "forget";
  device?: string;
  scan_seconds?: number;
}

const BLUEZ = { name: "BlueZ", package: "bluez", bus: "system" } as const;
const SCAN_SECONDS = 8;
const RADIO_MS = 40_000;
const LISTED_DEVICES = 60;

const adapterState = v.object({ Powered: v.boolean(), Discovering: v.boolean() });
const deviceState = v.object({
  Adapter: v.string(),
  Address: v.string(),
  Alias: v.string(),
  Icon: v.optional(v.string()),
  Paired: v.boolean(),
  Trusted: v.boolean(),
  Connected: v.boolean(),
});
type Device = v.InferOutput<typeof deviceState> & { path: string; battery?: number };

interface Bluetooth {
  adapter: v.InferOutput<typeof adapterState> & { path: string };
  devices: Device[];
}

function remote(kind: "Adapter" | "Device", { path }: { path: string }): Remote {
  return { destination: "org.bluez", path, interface: `org.bluez.${kind}1` };
}

/** The first adapter that is on, or else the first, with its devices: connected ones first, then paired ones. */
async function readBluetooth(context: Context): Promise<Bluetooth> {
  const root = { destination: "org.bluez", path: "/", signal: context.signal };
  const objects = await onBus(BLUEZ, context, (bus) => readObjects(bus, root));
  const adapters = objects("org.bluez.Adapter1", adapterState).sort((a, b) => a.path.localeCompare(b.path));
  const adapter = adapters.find(({ Powered }) => Powered) ?? adapters[0];
  if (!adapter) throw new Absent("This machine has no Bluetooth adapter");
  const batteries = objects("org.bluez.Battery1", v.object({ Percentage: v.optional(v.number()) }));
  const devices = objects("org.bluez.Device1", deviceState)
    .filter(({ Adapter }) => Adapter === adapter.path)
    .map((device) => ({ ...device, battery: batteries.find(({ path }) => path === device.path)?.Percentage }))
    .sort((a, b) => Number(b.Connected) - Number(a.Connected) || Number(b.Paired) - Number(a.Paired));
  return { adapter, devices };
}

function listing(devices: Device[]): unknown[] {
  return devices.slice(0, LISTED_DEVICES).map(({ Address, Alias, Icon, Paired, Connected, battery }) => {
    return { address: Address, name: Alias, kind: Icon || undefined, paired: Paired, connected: Connected, battery };
  });
}

export async function bluetoothStatus(context: Context, detailed: boolean): Promise<unknown> {
  const { adapter, devices } = await readBluetooth(context);
  if (detailed) return { powered: adapter.Powered, devices: listing(devices) };
  return {
    powered: adapter.Powered,
    connected: devices.filter(({ Connected }) => Connected).map(({ Alias }) => Alias),
  };
}

export async function bluetoothChanges(request: BluetoothRequest, context: Context): Promise<Change[]> {
  const { powered, action, scan_seconds: seconds = SCAN_SECONDS } = request;
  const name = request.device?.replace(/^([\da-f]{2}:){5}[\da-f]{2}$/i, (address) => address.toUpperCase());
  if ((name === undefined) !== (action === undefined || action === "scan")) {
    throw new Failure("Nothing was done: pair, connect, disconnect and forget take a device, and nothing else does.");
  }
  const { adapter, devices } = await readBluetooth(context);
  if ((action === "scan" || action === "pair" || action === "connect") && !(powered ?? adapter.Powered)) {
    throw new Failure(`Nothing was done: ${action} needs Bluetooth on. Add powered: true.`);
  }
  const changes: Change[] = powered === undefined ? [] : [power(adapter, powered, context)];
  if (action === "scan") return [...changes, scan(adapter, seconds, context)];
  if (name === undefined) return changes;
  if (action === "pair") return [...changes, pair(adapter, name, seconds, context)];
  const device = pick("Bluetooth device", name, devices, namesOf);
  return [
    ...changes,
    action === "forget" ? forget(adapter, device, context) : link(device, action === "connect", context),
  ];
}

function namesOf({ Address, Alias }: Device): string[] {
  return [Address, Alias];
}

function ask(method: MethodCall, context: Context): Promise<unknown> {
  return onBus(BLUEZ, context, (bus) => bus.call({ timeoutMs: RADIO_MS, ...method }));
}

function switchTo(target: Remote, property: string, on: boolean, context: Context): Promise<void> {
  const limits = { timeoutMs: RADIO_MS, signal: context.signal };
  return onBus(BLUEZ, context, (bus) => bus.set({ ...target, ...limits }, property, ["b", on]));
}

async function reread({ path }: Device, context: Context): Promise<Device | undefined> {
  return (await readBluetooth(context)).devices.find((device) => device.path === path);
}

function power(adapter: Bluetooth["adapter"], wanted: boolean, context: Context): Change<boolean> {
  const target = remote("Adapter", adapter);
  return {
    label: "powered",
    wanted,
    read: () => onBus(BLUEZ, context, (bus) => bus.get({ ...target, signal: context.signal }, "Powered", v.boolean())),
    write: () =>
      switchTo(target, "Powered", wanted, context).catch((error: Error) => {
        throw new Failure(`${error.message} Airplane mode may block it: rfkill unblock bluetooth.`);
      }),
  };
}

async function discovering<T>(
  adapter: Bluetooth["adapter"],
  context: Context,
  meanwhile: () => Promise<T>,
): Promise<T> {
  const target = remote("Adapter", adapter);
  // With any filter, BlueZ also reports devices whose signal has not changed.
  await ask({ ...target, member: "SetDiscoveryFilter", signature: "a{sv}", body: [{ Transport: "auto" }] }, context);
  await ask({ ...target, member: "StartDiscovery" }, context);
  try {
    return await meanwhile();
  } finally {
    await ask({ ...target, member: "StopDiscovery" }, context);
  }
}

function scan(adapter: Bluetooth["adapter"], seconds: number, context: Context): Change<boolean> {
  let seen: Bluetooth | undefined;
  return {
    label: "fresh scan",
    wanted: true,
    settleMs: 0,
    note: () => `Devices: ${JSON.stringify(listing(seen?.devices ?? []))}`,
    read: async () => seen?.adapter.Discovering ?? false,
    async write() {
      seen = await discovering(adapter, context, () =>
        sleep(seconds * 1000, context.signal).then(() => readBluetooth(context)),
      );
    },
  };
}

function pair(adapter: Bluetooth["adapter"], name: string, seconds: number, context: Context): Change<boolean> {
  const matches = async (): Promise<Device[]> =>
    (await readBluetooth(context)).devices.filter((device) => namesOf(device).includes(name));
  return {
    label: `${quoted(name)} paired and trusted`,
    wanted: true,
    read: () => matches().then((found) => found.length > 0 && found.every(({ Paired, Trusted }) => Paired && Trusted)),
    async write() {
      // BlueZ forgets an unpaired device half a minute after a scan.
      if ((await matches()).length === 0) {
        await discovering(adapter, context, () =>
          readUntil(matches, (found) => found.length > 0, seconds * 1000, context.signal),
        );
      }
      const device = pick("Bluetooth device", name, (await readBluetooth(context)).devices, namesOf);
      const target = remote("Device", device);
      if (!device.Paired) {
        await ask({ ...target, member: "Pair", signal: context.signal }, context).catch(async (error: Error) => {
          // Only an attempt of ours that is still open. Otherwise this breaks off the user's own, or drops the bond.
          if (!(error instanceof BusFailure) || error.errorName.endsWith(".NoReply")) {
            await Promise.allSettled([ask({ ...target, member: "CancelPairing" }, context)]);
          }
          throw new Failure(
            `${error.message} It must be in pairing mode; a PIN needs the desktop's own Bluetooth dialog.`,
          );
        });
      }
      await switchTo(target, "Trusted", true, context);
    },
  };
}

function link(device: Device, wanted: boolean, context: Context): Change<boolean> {
  const member = wanted ? "Connect" : "Disconnect";
  return {
    label: `${quoted(device.Alias)} connected`,
    wanted,
    hint: "Check that it is on, in range and paired.",
    read: async () => (await reread(device, context))?.Connected ?? false,
    write: () => ask({ ...remote("Device", device), member, signal: context.signal }, context),
  };
}

function forget(adapter: Bluetooth["adapter"], device: Device, context: Context): Change<boolean> {
  return {
    label: `${quoted(device.Alias)} known`,
    wanted: false,
    read: async () => (await reread(device, context)) !== undefined,
    write: () =>
      ask({ ...remote("Adapter", adapter), member: "RemoveDevice", signature: "o", body: [device.path] }, context),
  };
}
