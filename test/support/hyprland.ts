import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { TRANSFORMS } from "../../src/base/geometry";
import { luaLiteral, luaString } from "../../src/compositors/hyprland/lua";
import { HyprlandSockets } from "../../src/compositors/hyprland/sockets";
import { startPrivateDesktop } from "../../src/desktop/private";

/** The kind of config that Hyprland is started with, unless a test asks for one: "lua" or "classic". */
export const DIALECT = process.env.HYPRLAND_DIALECT ?? "lua";

/** Emulated, a frame costs seconds and so does starting Xwayland. These say which test files can do without. */
const READS_NO_PIXELS = /\/(agent-grid|clipboard|controls|keyboard|pointer|sharing|window[\w-]*)\.\w+\.ts$/;
const USES_X11 = /\/keyboard\.test\.ts$/;

/** As plain as the other test desktops, and with nothing to draw that software rendering would have to pay for. */
const OPTIONS = {
  "animations:enabled": false,
  "cursor:invisible": true,
  "cursor:sync_gsettings_theme": false,
  "render:cm_enabled": false,
  "render:use_fp16": 0,
  "decoration:blur:enabled": false,
  "decoration:shadow:enabled": false,
  "ecosystem:no_donation_nag": true,
  "ecosystem:no_update_news": true,
  "general:border_size": 2,
  "general:gaps_in": 0,
  "general:gaps_out": 0,
  "dwindle:force_split": 2,
  "input:follow_mouse": 2,
  "misc:disable_hyprland_guiutils_check": true,
  "misc:disable_hyprland_logo": true,
  "misc:disable_scale_notification": true,
  "misc:disable_splash_rendering": true,
  "misc:disable_watchdog_warning": true,
  "misc:disable_xdg_env_checks": true,
  "misc:enable_anr_dialog": false,
};

const WRITERS = {
  lua: {
    option: (name, value) => `hl.config({[${luaString(name.replaceAll(":", "."))}] = ${value}})`,
    monitor: (fields, workspace) =>
      `hl.monitor(${luaLiteral(fields)})\nhl.workspace_rule(${luaLiteral({ workspace, monitor: fields.output, default: true })})`,
    startup: (command) => `hl.on("hyprland.start", function() hl.exec_cmd(${luaString(command)}) end)`,
  },
  classic: {
    option: (name, value) => `${name} = ${value}`,
    monitor: ({ output, mode, position, scale, transform }, workspace) =>
      `monitor = ${output}, ${mode}, ${position}, ${scale}, transform, ${transform}\n` +
      `workspace = ${workspace}, monitor:${output}, default:true`,
    startup: (command) => `exec-once = ${command}`,
  },
};

function monitorFields({ width, height, x, y = 0, scale = 1, transform = "normal" }, index) {
  return {
    output: `OUTPUT-${index + 1}`,
    mode: `${width}x${height}@60`,
    position: x === undefined ? "auto" : `${x}x${y}`,
    scale,
    transform: TRANSFORMS.indexOf(transform),
  };
}

/**
 * Each Hyprland needs a GPU to itself. It makes headless outputs only on request, runs no start-up command until it has
 * one, and keeps the name HEADLESS-1 for its own use.
 */
const LAUNCH = `
for card in /dev/dri/card*; do exec 9>/tmp/lock-$(basename $card); flock -n 9 && export AQ_DRM_DEVICES=$card && break; done
rm -f $XDG_RUNTIME_DIR/plugged-in
{
  until hyprctl -i 0 locked >/dev/null; do sleep 0.3; done
  for number in $(seq $WLR_HEADLESS_OUTPUTS); do hyprctl -i 0 output create headless OUTPUT-$number; done
  touch $XDG_RUNTIME_DIR/plugged-in
} &
exec Hyprland --config "$1"`;

function privateHyprland(dialect) {
  const write = WRITERS[dialect];
  return {
    program: "sh",
    env: {
      LIBSEAT_BACKEND: "noop",
      HYPRLAND_NO_CRASHREPORTER: "1",
      HYPRLAND_NO_RT: "1",
      HYPRLAND_NO_SD_VARS: "1",
      LP_NO_RAST: String(READS_NO_PIXELS.test(Bun.main)),
      XWAYLAND_NO_GLAMOR: "1",
    },
    refusesRoot: true,
    config({ outputs, config }, startup) {
      return [
        ...Object.entries(OPTIONS).map(([name, value]) => write.option(name, value)),
        write.option("xwayland:enabled", USES_X11.test(Bun.main)),
        ...outputs.map((output, index) => write.monitor(monitorFields(output, index), String(index + 1))),
        typeof config === "string" ? config : config[dialect],
        write.startup(`until [ -e $XDG_RUNTIME_DIR/plugged-in ]; do sleep 0.1; done; ${startup}`),
      ].join("\n");
    },
    args(configPath) {
      // The file's extension chooses the dialect.
      const path = dialect === "lua" ? `${configPath}.lua` : configPath;
      if (path !== configPath) copyFileSync(configPath, path);
      return ["-c", LAUNCH, "sh", path];
    },
  };
}

/** Needs the machine of scripts/test-hyprland. `plan.config` is text, or `{ lua, classic }`, with `dialect` to pick one. */
export function startHyprland(plan) {
  const dialect = plan.config.dialect ?? DIALECT;
  return startPrivateDesktop(plan, [privateHyprland(dialect)]);
}

/** Sends one raw request to the Hyprland of a test desktop. */
export function hyprctl({ env }, request) {
  const path = join(env.XDG_RUNTIME_DIR, "hypr", env.HYPRLAND_INSTANCE_SIGNATURE, ".socket.sock");
  return new HyprlandSockets(path).request(request);
}
