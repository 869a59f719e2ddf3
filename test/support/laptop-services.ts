import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { until } from "./until";

// The services of a pretend laptop. Where python-dbusmock's templates leave a method's effect out,
// it is added as the service documents it.

export const NM = "org.freedesktop.NetworkManager";
export const NM_PATH = "/org/freedesktop/NetworkManager";
export const WLAN = `${NM_PATH}/Devices/wlan0`;
export const WIFI_PASSWORD = " cor\\rect:ho'rse é ";

/** Only WIFI_PASSWORD connects to a protected network. */
export async function startNetworkManager(laptop) {
  const root = "/org/freedesktop";
  const mock = await laptop.mock("system", NM, root, ["--template", "networkmanager"]);
  await mock.control(root, "AddWiFiDevice", "ssi", "wlan0", "wlan0", 30);
  let serial = 0;
  async function addAccessPoint(ssid, strength, security = 0x100) {
    const values = [WLAN, `ap${++serial}`, ssid, "00:11:22:33:44:55", 2, 2412, 54_000, strength, security];
    return mock.control(root, "AddAccessPoint", "ssssuuuyu", ...values);
  }
  const add = `
settings = args[0]
settings['connection'] = dbus.Dictionary({'id': bytes(settings['802-11-wireless']['ssid']).decode(errors='replace'), 'type': '802-11-wireless'}, signature='sv')
profile = objects['${root}/NetworkManager/Settings'].AddConnection(settings)
if settings.get('802-11-wireless-security', {}).get('psk', ${JSON.stringify(WIFI_PASSWORD)}) == ${JSON.stringify(WIFI_PASSWORD)}:
    for old in list(self.Get('${NM}', 'ActiveConnections')): self.deactivate_connection(self, old)
    ret = (profile, self.activate_connection(self, profile, args[1], args[2]))
else:
    objects[args[1]].Set('${NM}.Device', 'StateReason', (dbus.UInt32(120), dbus.UInt32(7)))
    ret = (profile, '${NM_PATH}/ActiveConnection/failed')`;
  await mock.define(NM_PATH, NM, "AddAndActivateConnection", "a{sa{sv}}oo", "oo", add);
  const wireless = `${NM}.Device.Wireless`;
  await mock.control(WLAN, "AddProperty", "ssv", wireless, "LastScan", ["x", 1]);
  const scan = `self.Set('${wireless}', 'LastScan', dbus.Int64(self.Get('${wireless}', 'LastScan') + 1))`;
  await mock.define(WLAN, wireless, "RequestScan", "a{sv}", "", scan);
  const profiles = () => mock.get(`${NM_PATH}/Settings`, `${NM}.Settings`, "Connections");
  return { ...mock, addAccessPoint, profiles };
}

export const ADAPTER = "/org/bluez/hci0";

export async function startBluez(laptop) {
  const mock = await laptop.mock("system", "org.bluez", "/", ["--template", "bluez5"]);
  await mock.call("/", "org.bluez.Mock", "AddAdapter", "ss", "hci0", "laptop");
  async function addDevice(address, name) {
    const path = await mock.call("/", "org.bluez.Mock", "AddDevice", "sss", "hci0", address, name);
    const sets = { Connect: "'Connected', True", Disconnect: "'Connected', False", Pair: "'Paired', True" };
    for (const [member, values] of Object.entries(sets)) {
      await mock.define(path, "org.bluez.Device1", member, "", "", `self.Set('org.bluez.Device1', ${values})`);
    }
    return path;
  }
  return { ...mock, addDevice };
}

export async function startUpower(laptop) {
  const root = "/org/freedesktop/UPower";
  const mock = await laptop.mock("system", "org.freedesktop.UPower", root, ["--template", "upower"]);
  await mock.control(root, "SetupDisplayDevice", "uuddddxxbsu", 2, 2, 63.4, 30, 50, 9, 7200, 0, true, "", 1);
  return mock;
}

/** The template's bus name differs between its releases, so the older one is given. */
export function startPowerProfiles(laptop) {
  const template = laptop.write(
    "profiles.py",
    `import dbusmock.templates.power_profiles_daemon as template
BUS_NAME = MAIN_IFACE = template.MAIN_IFACE = "net.hadess.PowerProfiles"
MAIN_OBJ = "/net/hadess/PowerProfiles"
SYSTEM_BUS = True
load = template.load`,
  );
  return laptop.mock("system", "net.hadess.PowerProfiles", "/net/hadess/PowerProfiles", ["--template", template]);
}

export const LOGIN = "/org/freedesktop/login1";
export const LOGIN_MANAGER = "org.freedesktop.login1.Manager";
export const LOGIN_SESSION = "org.freedesktop.login1.Session";

/** Session "desk" is ours. The others are our text console and another user's desktop. */
export async function startLogind(laptop) {
  const mock = await laptop.mock("system", "org.freedesktop.login1", LOGIN, ["--template", "logind"]);
  const uid = process.getuid();
  for (const [id, owner, type] of [
    ["other", uid + 1, "wayland"],
    ["console", uid, "tty"],
    ["desk", uid, "wayland"],
  ]) {
    const path = await mock.control(LOGIN, "AddSession", "ssusb", id, "seat0", owner, `user${owner}`, true);
    await mock.set(path, LOGIN_SESSION, "Type", ["s", type]);
  }
  const dim = `open('${laptop.env.SYSFS_PATH}/class/%s/%s/brightness' % (args[0], args[1]), 'w').write('%d\\n' % args[2])`;
  await mock.define(`${LOGIN}/session/desk`, LOGIN_SESSION, "SetBrightness", "ssu", "", dim);
  return mock;
}

export function addBacklight(laptop, name, type, level, max) {
  for (const [file, value] of Object.entries({ type, brightness: level, max_brightness: max })) {
    laptop.write(`sys/class/backlight/${name}/${file}`, `${value}\n`);
  }
}

export const NOTIFICATIONS = "/org/freedesktop/Notifications";

export function startNotifications(laptop, capabilities = "body body-markup") {
  const args = ["--template", "notification_daemon", "--parameters", JSON.stringify({ capabilities })];
  return laptop.mock("session", "org.freedesktop.Notifications", NOTIFICATIONS, args);
}

export const PLAYER_PATH = "/org/mpris/MediaPlayer2";
export const PLAYER = "org.mpris.MediaPlayer2.Player";

/** A player that is a minute into its first track. "Previous" starts that again. */
export async function startPlayer(laptop, name, status, title = "First") {
  const destination = `org.mpris.MediaPlayer2.${name}`;
  const mock = await laptop.mock("session", destination, PLAYER_PATH, [destination, PLAYER_PATH, PLAYER]);
  const metadata = { "xesam:title": title, "xesam:artist": ["Ann", "Bo"] };
  const properties = {
    PlaybackStatus: ["s", status],
    Position: ["x", 60e6],
    Metadata: ["a{sv}", metadata],
    CanPlay: ["b", true],
  };
  await mock.control(PLAYER_PATH, "AddProperties", "sa{sv}", PLAYER, Object.entries(properties));
  const effects = {
    Play: "'PlaybackStatus', 'Playing'",
    Pause: "'PlaybackStatus', 'Paused'",
    Stop: "'PlaybackStatus', 'Stopped'",
    Next: "'Metadata', dbus.Dictionary({'xesam:title': 'Second'}, signature='sv')",
    Previous: "'Position', dbus.Int64(0)",
  };
  for (const [member, values] of Object.entries(effects)) {
    await mock.define(PLAYER_PATH, PLAYER, member, "", "", `self.Set('${PLAYER}', ${values})`);
  }
  return mock;
}

/** Real PipeWire and WirePlumber with null devices. They get no hardware plug-ins, so no real device is opened. */
export async function startPipewire(laptop, { pulse = false } = {}) {
  const runtime = laptop.env.XDG_RUNTIME_DIR;
  const libraries = ["/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib"];
  const installed = libraries.map((folder) => join(folder, "spa-0.2")).find(existsSync);
  const plugins = join(laptop.home, "spa");
  mkdirSync(plugins);
  for (const name of ["support", "audioconvert", "audiomixer", "control"])
    symlinkSync(join(installed, name), join(plugins, name));
  const device = (name, description, kind, priority) => ({
    factory: "adapter",
    args: {
      "factory.name": "support.null-audio-sink",
      "node.name": name,
      "node.description": description,
      "media.class": kind,
      "priority.session": priority,
      "audio.position": "FL,FR",
    },
  });
  const devices = [
    device("speakers", "Speakers", "Audio/Sink", 2000),
    device("headset", "-Headset é", "Audio/Sink", 1000),
    device("microphone", "Microphone", "Audio/Source/Virtual", 2500),
  ];
  laptop.write(
    ".config/pipewire/pipewire.conf.d/devices.conf",
    JSON.stringify({ "context.objects": devices }, null, 2),
  );
  const env = { SPA_PLUGIN_DIR: plugins };
  const daemon = laptop.start(["pipewire"], env);
  await until(() => existsSync(join(runtime, "pipewire-0")));
  laptop.start(["wireplumber"], env);
  if (pulse) laptop.start(["pipewire-pulse"], env);
  const wpctl = (...args) =>
    Bun.spawnSync(["wpctl", ...args], { env: { ...laptop.env, ...env } })
      .stdout.toString()
      .trim();
  const isDefault = (kind, name) => wpctl("inspect", `@DEFAULT_AUDIO_${kind}@`).includes(`"${name}"`);
  await until(() => isDefault("SINK", "speakers") && isDefault("SOURCE", "microphone"));
  await until(() => !pulse || existsSync(join(runtime, "pulse/native")));
  return { daemon, wpctl };
}
