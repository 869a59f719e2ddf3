import * as v from "valibot";
import type { MethodCall } from "../base/dbus";
import { Failure, messageOf, quoted } from "../base/failure";
import { type Change, readUntil } from "./change";
import {
  ACTIVATED,
  type AccessPoint,
  NETWORK_MANAGER,
  type Network,
  nearbyNetworks,
  readNetwork,
  remote,
  type Security,
  type WifiDevice,
  type WifiProfile,
  wifiProfiles,
} from "./network-manager";
import { Absent, type Context, onBus } from "./service";

export interface WifiRequest {
  wifi?: boolean;
  action?: "scan" | "connect" | "disconnect" | "forget";
  ssid?: string;
  password?: string;
  hidden?: boolean;
}

const DEACTIVATED = 4;
const SCAN_MS = 10_000;
const CONNECT_MS = 40_000;
/** A change may wait on a polkit dialog. */
const REQUEST_MS = 25_000;
/** NMDeviceStateReason. */
const REASONS: Record<number, string> = {
  5: "no address was offered",
  7: "the password is wrong or missing",
  8: "the network dropped it, often for a wrong password",
  11: "authentication timed out",
  53: "the network was not found",
};

export async function wifiChanges(request: WifiRequest, context: Context): Promise<Change[]> {
  const { wifi, action, ssid } = request;
  if (action !== "connect" && (request.password ?? request.hidden) !== undefined) {
    throw new Failure('Nothing was done: password and hidden go with action "connect".');
  }
  if (ssid !== undefined && (action === undefined || action === "scan")) {
    throw new Failure('Nothing was done: ssid goes with action "connect", "disconnect" or "forget".');
  }
  if (ssid === undefined && (action === "connect" || action === "forget")) {
    throw new Failure(`Nothing was done: ${action} needs an ssid.`);
  }
  const network = await readNetwork(context);
  if (network.wifiDevices.length === 0 && action !== "forget") throw new Absent("This machine has no Wi-Fi adapter");
  if ((action === "connect" || action === "scan") && !(wifi ?? network.wifiEnabled)) {
    throw new Failure(`Nothing was done: ${action} needs Wi-Fi on. Add wifi: true.`);
  }
  const changes: Change[] = wifi === undefined ? [] : [radio(wifi, context)];
  if (action === "scan") return [...changes, scan(context)];
  if (action === "disconnect") return [...changes, disconnect(ssid, context)];
  if (ssid === undefined) return changes;
  return [...changes, action === "connect" ? connect(ssid, request, context) : forget(ssid, context)];
}

function ask(method: MethodCall, context: Context): Promise<unknown> {
  return onBus(NETWORK_MANAGER, context, (bus) => bus.call({ ...method, timeoutMs: REQUEST_MS }));
}

function radio(wanted: boolean, context: Context): Change<boolean> {
  const manager = { ...remote(), signal: context.signal, timeoutMs: REQUEST_MS };
  return {
    label: "wifi",
    wanted,
    hint: "A hardware switch or airplane mode may block it.",
    read: () => readNetwork(context).then(({ wifiEnabled, wifiBlocked }) => wifiEnabled && !(wanted && wifiBlocked)),
    write: () => onBus(NETWORK_MANAGER, context, (bus) => bus.set(manager, "WirelessEnabled", ["b", wanted])),
  };
}

function waitFor(done: (network: Network) => boolean, limitMs: number, context: Context): Promise<Network> {
  return readUntil(() => readNetwork(context), done, limitMs, context.signal);
}

/** A radio that was just switched on takes a moment. */
async function usableDevice(context: Context): Promise<WifiDevice> {
  const usable = ({ wifiDevices }: Network): WifiDevice | undefined => wifiDevices.find((device) => device.usable);
  const device = usable(await waitFor((network) => usable(network) !== undefined, SCAN_MS, context));
  if (!device) throw new Failure("No Wi-Fi adapter is ready: it is blocked, or NetworkManager does not manage it.");
  return device;
}

async function requestScan(context: Context): Promise<void> {
  const { path } = await usableDevice(context);
  await ask({ ...remote(".Device.Wireless", path), member: "RequestScan", signature: "a{sv}", body: [{}] }, context);
}

function scan(context: Context): Change<boolean> {
  let found = "";
  let earlier: number | undefined;
  return {
    label: "fresh scan",
    wanted: true,
    settleMs: SCAN_MS,
    note: () => `Nearby: ${found}`,
    hint: "desktop_status lists what earlier scans found.",
    async read() {
      const network = await readNetwork(context);
      const at = lastScan(network);
      earlier ??= at;
      found = JSON.stringify(nearbyNetworks(network));
      return at > earlier;
    },
    write: () => requestScan(context),
  };
}

/** The active Wi-Fi connections, to `ssid` or to any network. */
async function links(
  ssid: string | undefined,
  context: Context,
): Promise<(Network["active"][number] & { ssid: string })[]> {
  const network = await readNetwork(context);
  const profiles = await wifiProfiles(
    { ...network, profilePaths: network.active.map(({ profile }) => profile) },
    context,
  );
  return network.active.flatMap((link) => {
    const profile = profiles.find(({ path }) => path === link.profile);
    return profile && profile.ssid === (ssid ?? profile.ssid) ? { ...link, ssid: profile.ssid } : [];
  });
}

async function savedAs(ssid: string, context: Context): Promise<WifiProfile[]> {
  return (await wifiProfiles(await readNetwork(context), context)).filter((profile) => profile.ssid === ssid);
}

function deleteProfile(path: string, context: Context): Promise<unknown> {
  return ask({ ...remote(".Settings.Connection", path), member: "Delete" }, context);
}

function disconnect(ssid: string | undefined, context: Context): Change<string | null> {
  return {
    label: ssid === undefined ? "Wi-Fi connection" : `connection to ${quoted(ssid)}`,
    wanted: null,
    show: connectionText,
    read: async () => (await links(ssid, context))[0]?.ssid ?? null,
    async write() {
      for (const { path } of await links(ssid, context)) {
        await ask({ ...remote(), member: "DeactivateConnection", signature: "o", body: [path] }, context);
      }
    },
  };
}

function forget(ssid: string, context: Context): Change<number> {
  return {
    label: `saved profiles for ${quoted(ssid)}`,
    wanted: 0,
    read: async () => (await savedAs(ssid, context)).length,
    async write() {
      for (const { path } of await savedAs(ssid, context)) await deleteProfile(path, context);
    },
  };
}

function connect(ssid: string, request: WifiRequest, context: Context): Change<string | null> {
  return {
    label: "Wi-Fi connection",
    wanted: ssid,
    show: connectionText,
    async read() {
      const names = (await links(undefined, context))
        .filter(({ state }) => state === ACTIVATED)
        .map((link) => link.ssid);
      return names.includes(ssid) ? ssid : (names[0] ?? null);
    },
    write: () => join(ssid, request, context),
  };
}

function connectionText(ssid: string | null): string {
  return ssid === null ? "none" : quoted(ssid);
}

/** A password always makes a new profile, so that a wrong one cannot replace one that works. */
async function join(ssid: string, { password, hidden }: WifiRequest, context: Context): Promise<void> {
  const saved = (await savedAs(ssid, context)).find(({ isHotspot }) => !isHotspot);
  const { device, point } =
    hidden || saved?.hidden
      ? { device: await usableDevice(context), point: undefined }
      : await findInRange(ssid, context);
  if (saved && password === undefined) {
    const method = {
      ...remote(),
      member: "ActivateConnection",
      signature: "ooo",
      body: [saved.path, device.path, "/"],
    };
    return activated(v.parse(v.string(), await ask(method, context)), device, context);
  }
  const body = [newProfile(ssid, point, password), device.path, point?.path ?? "/"];
  const method = { ...remote(), member: "AddAndActivateConnection", signature: "a{sa{sv}}oo", body };
  // Only NetworkManager's words are masked: a gap in a sentence of ours would give the password away.
  const added = await ask(method, context).catch((error) => {
    throw password ? new Failure(messageOf(error).replaceAll(password, "…")) : error;
  });
  const [profile, link] = v.parse(v.tuple([v.string(), v.string()]), added);
  await activated(link, device, context).catch(async (error) => {
    const left = await deleteProfile(profile, context).then(
      () => "Nothing was saved.",
      (failure) => `Its new profile could not be deleted: ${messageOf(failure)}`,
    );
    throw new Failure(`${messageOf(error)} ${left}`);
  });
}

/** Activating a network that is out of range would drop the present connection for nothing. */
async function findInRange(ssid: string, context: Context): Promise<{ device: WifiDevice; point: AccessPoint }> {
  const find = ({ wifiDevices }: Network): { device: WifiDevice; point: AccessPoint } | undefined =>
    wifiDevices
      .filter(({ usable }) => usable)
      .flatMap((device) => device.accessPoints.map((point) => ({ device, point })))
      .filter(({ point }) => point.ssid === ssid)
      // An open twin of a protected network is never preferred, however strong.
      .sort((a, b) => Number(a.point.security === "open") - Number(b.point.security === "open"))[0];
  const before = await readNetwork(context);
  let found = find(before);
  if (!found) {
    await requestScan(context);
    const scanned = (network: Network): boolean => lastScan(network) > lastScan(before);
    found = find(await waitFor((network) => find(network) !== undefined || scanned(network), SCAN_MS, context));
  }
  if (found) return found;
  throw new Failure(`${quoted(ssid)} is not in range. Names are exact; for one that is not announced, set hidden.`);
}

function lastScan({ wifiDevices }: Network): number {
  return Math.max(...wifiDevices.map((device) => device.lastScan ?? -1));
}

function newProfile(
  ssid: string,
  point: AccessPoint | undefined,
  password = "",
): Record<string, Record<string, string | boolean | Buffer>> {
  const security: Security = point?.security ?? (password ? "wpa-psk" : "open");
  if (security === "enterprise" || security === "wep") {
    throw new Failure(`It uses ${security} security. The user must set it up once in their network settings.`);
  }
  const needsPassword = security === "wpa-psk" || security === "sae";
  if (needsPassword && !password) throw new Failure("It is protected and not saved: give its password.");
  if (!needsPassword && password) throw new Failure("It takes no password, so it may be an impostor. Ask the user.");
  if (security === "wpa-psk" && !/^(.{8,63}|[\da-f]{64})$/is.test(Buffer.from(password).toString("latin1"))) {
    throw new Failure("A WPA password has 8 to 63 characters, or 64 hex digits.");
  }
  return {
    "802-11-wireless": { ssid: point?.bytes ?? Buffer.from(ssid), hidden: !point },
    ...(security !== "open" && {
      "802-11-wireless-security": { "key-mgmt": security, ...(needsPassword && { psk: password }) },
    }),
  };
}

async function activated(link: string, device: WifiDevice, context: Context): Promise<void> {
  const stateIn = ({ active }: Network): number => active.find(({ path }) => path === link)?.state ?? DEACTIVATED;
  const network = await waitFor((now) => stateIn(now) >= ACTIVATED, CONNECT_MS, context);
  if (stateIn(network) === ACTIVATED) return;
  if (stateIn(network) < ACTIVATED) throw new Failure(`It did not connect within ${CONNECT_MS / 1000} s.`);
  const reason = network.wifiDevices.find(({ path }) => path === device.path)?.reason ?? 0;
  throw new Failure(`It failed to connect: ${REASONS[reason] ?? "check the password and the signal"}.`);
}
