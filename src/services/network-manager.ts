import { isUtf8 } from "node:buffer";
import * as v from "valibot";
import type { Remote } from "../base/dbus";
import { type Context, onBus, readObjects } from "./service";

export const NETWORK_MANAGER = {
  name: "NetworkManager",
  package: { arch: "networkmanager", debian: "network-manager", fedora: "NetworkManager" },
  bus: "system",
} as const;
export const ACTIVATED = 2;

const NAME = "org.freedesktop.NetworkManager";
const CONNECTIVITY = ["unknown", "none", "portal", "limited", "full"];
const LISTED_NETWORKS = 40;

export type Security = "open" | "wpa-psk" | "sae" | "owe" | "enterprise" | "wep";

export interface AccessPoint {
  path: string;
  ssid: string;
  bytes: Buffer;
  signal: number;
  security: Security;
}

export interface WifiDevice {
  path: string;
  usable: boolean;
  /** An NMDeviceStateReason. */
  reason: number;
  lastScan?: number;
  /** Strongest first. */
  accessPoints: AccessPoint[];
}

export interface Network {
  wifiEnabled: boolean;
  wifiBlocked: boolean;
  connectivity?: string;
  wifiDevices: WifiDevice[];
  active: { path: string; profile: string; name: string; type: string; state: number; signal?: number }[];
  profilePaths: string[];
}

export interface WifiProfile {
  path: string;
  ssid: string;
  hidden: boolean;
  /** Activating it would offer a network of that name, not join one. */
  isHotspot: boolean;
}

const bytes = v.instance(Buffer);
const manager = v.object({
  WirelessEnabled: v.boolean(),
  WirelessHardwareEnabled: v.boolean(),
  Connectivity: v.number(),
});
const device = v.object({ State: v.number(), StateReason: v.tuple([v.number(), v.number()]) });
const wireless = v.object({ AccessPoints: v.array(v.string()), LastScan: v.optional(v.number()) });
const flags = { Flags: v.number(), WpaFlags: v.number(), RsnFlags: v.number() };
const accessPoint = v.object({ Ssid: bytes, Strength: v.number(), ...flags });
const active = v.object({
  Connection: v.string(),
  SpecificObject: v.string(),
  Id: v.string(),
  Type: v.string(),
  State: v.number(),
});
const settings = v.object({
  connection: v.object({ timestamp: v.optional(v.number(), 0) }),
  "802-11-wireless": v.optional(
    v.object({ ssid: bytes, hidden: v.optional(v.boolean(), false), mode: v.optional(v.string()) }),
  ),
});

/** One of NetworkManager's interfaces; the manager itself by default. */
export function remote(part = "", path = "/org/freedesktop/NetworkManager"): Remote {
  return { destination: NAME, path, interface: NAME + part };
}

/** An SSID is any 32 bytes. Those that are not text get a name that still tells them apart. */
function ssidText(ssid: Buffer): string {
  return isUtf8(ssid) && !ssid.includes(0) ? ssid.toString() : `hex:${ssid.toString("hex")}`;
}

/** From NM80211ApSecurityFlags. Where WPA2 and WPA3 are both offered, `wpa-psk` lets NetworkManager use either. */
function securityOf({ Flags, WpaFlags, RsnFlags }: v.InferOutput<typeof accessPoint>): Security {
  const offered = WpaFlags | RsnFlags;
  if (offered & 0x100) return "wpa-psk";
  if (offered & 0x400) return "sae";
  if (offered & 0x2200) return "enterprise";
  if (offered & 0x800) return "owe";
  return Flags & 1 ? "wep" : "open";
}

export async function readNetwork(context: Context): Promise<Network> {
  const root = { destination: NAME, path: "/org/freedesktop", signal: context.signal };
  const objects = await onBus(NETWORK_MANAGER, context, (bus) => readObjects(bus, root));
  const [state] = objects(NAME, manager);
  const devices = objects(`${NAME}.Device`, device);
  const points = objects(`${NAME}.AccessPoint`, accessPoint)
    .map((point): AccessPoint => {
      const { path, Ssid, Strength } = point;
      return { path, ssid: ssidText(Ssid), bytes: Ssid, signal: Strength, security: securityOf(point) };
    })
    .sort((a, b) => b.signal - a.signal);
  return {
    wifiEnabled: state?.WirelessEnabled ?? false,
    wifiBlocked: state?.WirelessHardwareEnabled === false,
    connectivity: CONNECTIVITY[state?.Connectivity ?? 0],
    wifiDevices: objects(`${NAME}.Device.Wireless`, wireless).map(({ path, AccessPoints, LastScan }) => {
      const { State = 0, StateReason: [, reason] = [0, 0] } = devices.find((one) => one.path === path) ?? {};
      const seen = new Set(AccessPoints);
      const accessPoints = points.filter((point) => seen.has(point.path));
      // Below 30 it is unmanaged, or its radio is not up.
      return { path, usable: State >= 30, reason, lastScan: LastScan, accessPoints };
    }),
    active: objects(`${NAME}.Connection.Active`, active).map((one) => {
      const signal = points.find(({ path }) => path === one.SpecificObject)?.signal;
      return { path: one.path, profile: one.Connection, name: one.Id, type: one.Type, state: one.State, signal };
    }),
    profilePaths: objects(`${NAME}.Settings.Connection`, v.object({})).map(({ path }) => path),
  };
}

/** Most recently used first. Other users' profiles cannot be read, and are left out. */
export function wifiProfiles({ profilePaths }: Network, context: Context): Promise<WifiProfile[]> {
  return onBus(NETWORK_MANAGER, context, async (bus) => {
    const read = async (path: string): Promise<(WifiProfile & { used: number })[]> => {
      const method = { ...remote(".Settings.Connection", path), member: "GetSettings", signal: context.signal };
      const { connection, "802-11-wireless": wifi } = await bus.call(method, settings);
      if (!wifi) return [];
      const { ssid, hidden, mode } = wifi;
      return [{ path, ssid: ssidText(ssid), hidden, isHotspot: mode === "ap", used: connection.timestamp }];
    };
    const profiles = await Promise.all(profilePaths.map((path) => read(path).catch(unlessForbidden)));
    return profiles.flat().sort((a, b) => b.used - a.used);
  });
}

function unlessForbidden(error: { errorName?: string }): [] {
  if (/PermissionDenied|Unknown(Method|Object)/.test(error.errorName ?? "")) return [];
  throw error;
}

/** One entry for each name and security, by its strongest access point. */
export function nearbyNetworks({ wifiDevices }: Network): Pick<AccessPoint, "ssid" | "signal" | "security">[] {
  const named = wifiDevices.flatMap(({ accessPoints }) => accessPoints).filter(({ ssid }) => ssid !== "");
  const groups = Map.groupBy(
    named.sort((a, b) => b.signal - a.signal),
    ({ ssid, security }) => `${security} ${ssid}`,
  );
  const strongest = [...groups.values()].flatMap((group) => group.slice(0, 1));
  return strongest.slice(0, LISTED_NETWORKS).map(({ ssid, signal, security }) => ({ ssid, signal, security }));
}

export async function networkStatus(context: Context, detailed: boolean): Promise<unknown> {
  const network = await readNetwork(context);
  const radio = network.wifiBlocked ? "blocked" : network.wifiEnabled ? "on" : "off";
  const summary = {
    connectivity: network.connectivity,
    wifi: network.wifiDevices.length > 0 ? radio : "no adapter",
    connected: network.active
      .filter(({ state, type }) => state === ACTIVATED && type !== "loopback")
      .map(({ name, type, signal }) => ({ name, type, signal })),
  };
  if (!detailed) return summary;
  const saved = new Set((await wifiProfiles(network, context)).map(({ ssid }) => ssid));
  return { ...summary, saved: [...saved], nearby: nearbyNetworks(network) };
}
