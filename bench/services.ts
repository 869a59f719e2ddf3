import { startLaptop } from "../test/support/laptop";
import {
  addBacklight,
  startBluez,
  startLogind,
  startNetworkManager,
  startNotifications,
  startPipewire,
  startPlayer,
  startPowerProfiles,
  startUpower,
} from "../test/support/laptop-services";
import { installOmarchy, installPacman, startNoctalia } from "../test/support/laptop-shells";
import { measure } from "./support";

const getAll = (bus, name, path, part) => [
  "dbus-send",
  bus,
  "--print-reply",
  `--dest=${name}`,
  path,
  "org.freedesktop.DBus.Properties.GetAll",
  `string:${part}`,
];
const getObjects = (name, path) => [
  "dbus-send",
  "--system",
  "--print-reply",
  `--dest=${name}`,
  path,
  "org.freedesktop.DBus.ObjectManager.GetManagedObjects",
];
const BATTERY = "/org/freedesktop/UPower/devices/DisplayDevice";

/**
 * The commands that give what the default status gives. Some come only with their daemon, which a benchmark must not
 * install, so where one is missing a bare dbus-send takes its place. That is faster than the tool, and counts against us.
 */
function peerCommands({ env }) {
  const either = (tools, bare) => (Bun.which(tools[0][0]) ? tools : [bare]);
  return [
    ["cat", "/proc/loadavg", "/proc/meminfo"],
    ["df", env.HOME],
    ...either(
      [["upower", "-i", BATTERY]],
      getAll("--system", "org.freedesktop.UPower", BATTERY, "org.freedesktop.UPower.Device"),
    ),
    ...either(
      [["powerprofilesctl", "get"]],
      getAll("--system", "net.hadess.PowerProfiles", "/net/hadess/PowerProfiles", "net.hadess.PowerProfiles"),
    ),
    ...["SINK", "SOURCE"].flatMap((kind) =>
      ["inspect", "get-volume"].map((verb) => ["wpctl", verb, `@DEFAULT_AUDIO_${kind}@`]),
    ),
    ...either(
      [
        ["nmcli", "-t", "general"],
        ["nmcli", "-t", "connection", "show", "--active"],
      ],
      getObjects("org.freedesktop.NetworkManager", "/org/freedesktop"),
    ),
    ...either(
      [
        ["bluetoothctl", "show"],
        ["bluetoothctl", "devices", "Connected"],
      ],
      getObjects("org.bluez", "/"),
    ),
    ["cat", ...["brightness", "max_brightness"].map((file) => `${env.SYSFS_PATH}/class/backlight/panel/${file}`)],
    ...either(
      [["playerctl", "--all-players", "metadata", "--format", "{{status}} {{title}} {{artist}}"]],
      getAll("--session", "org.mpris.MediaPlayer2.music", "/org/mpris/MediaPlayer2", "org.mpris.MediaPlayer2.Player"),
    ),
  ];
}

export default async function services(report) {
  await using laptop = await startLaptop();
  addBacklight(laptop, "panel", "raw", 300, 1000);
  installPacman(laptop);
  laptop.allowDangerous();
  const starts = [
    startNetworkManager,
    startBluez,
    startUpower,
    startPowerProfiles,
    startLogind,
    startNotifications,
    startPipewire,
  ];
  const [network, bluez] = await Promise.all([
    ...starts.map((start) => start(laptop)),
    startPlayer(laptop, "music", "Playing"),
  ]);
  for (let index = 0; index < 5; index++) await network.addAccessPoint(`Network ${index}`, 90 - index);
  await bluez.addDevice("AA:BB:CC:00:00:01", "Buds");
  const client = await laptop.connect();
  const time = (tool, input) => measure((run) => client.ok(tool, input(run % 2 === 0)), { runs: 20 });

  const commands = peerCommands(laptop).map(([program, ...args]) => [Bun.which(program), ...args]);
  const inTurn = () => {
    for (const argv of commands) {
      const { success, stderr } = Bun.spawnSync(argv, { env: laptop.env });
      if (!success) throw new Error(`${argv.join(" ")}: ${stderr}`);
    }
  };
  report.row("desktop_status, first call", await measure(() => client.ok("desktop_status"), { runs: 1, warmUps: 0 }));
  const status = await time("desktop_status", () => ({}));
  const programs = [...new Set(commands.map(([path]) => path.split("/").at(-1)))].join(", ");
  const peer = { name: `${programs} in turn`, value: await measure(inTurn, { runs: 20 }) };
  report.row("desktop_status", status, { atMost: 50 });
  report.row("desktop_status, beside the commands", status, { peer, timesBetter: 3 });
  const pwDump = () => Bun.spawnSync([Bun.which("pw-dump")], { env: laptop.env });
  report.row("desktop_status, audio alone", await time("desktop_status", () => ({ sections: ["audio"] })), {
    peer: { name: "pw-dump", value: await measure(pwDump) },
  });

  const changes = {
    set_audio: (even) => ({ volume: even ? 30 : 60 }),
    set_network: (even) => ({ wifi: !even }),
    set_bluetooth: (even) => ({ powered: !even }),
    set_brightness: (even) => ({ percent: even ? 40 : 80 }),
    control_media: (even) => ({ action: even ? "pause" : "play" }),
    notify: () => ({ title: "Done", body: "The build passed." }),
    power_action: (even) => ({ action: "power_profile", profile: even ? "power-saver" : "balanced" }),
  };
  for (const [tool, input] of Object.entries(changes)) report.row(tool, await time(tool, input));
  report.row(
    "manage_system, already installed (stand-in)",
    await time("manage_system", () => ({ action: "install", packages: ["vim"] })),
  );
  installOmarchy(laptop);
  report.row("set_appearance, Omarchy stand-in", await time("set_appearance", (even) => ({ do_not_disturb: even })));
  await startNoctalia(laptop);
  report.row("set_appearance, Noctalia stand-in", await time("set_appearance", (even) => ({ do_not_disturb: even })));

  for (let index = 5; index < 200; index++) await network.addAccessPoint(`Network ${index}`, index % 100);
  report.row("desktop_status, 200 access points", await time("desktop_status", () => ({})), {
    peer: { ...peer, value: await measure(inTurn, { runs: 5 }) },
  });
}
