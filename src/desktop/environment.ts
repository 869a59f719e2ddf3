import { existsSync } from "node:fs";
import { join } from "node:path";
import { ancestors, environmentOf } from "../base/processes";
import type { Environment } from "../base/program";

export const IPC_VARIABLES = ["UMBRIEL_SOCKET", "SWAYSOCK", "I3SOCK", "HYPRLAND_INSTANCE_SIGNATURE"];

/** The variables that tie a program to one desktop. */
export const DESKTOP_VARIABLES = [
  ...IPC_VARIABLES,
  "XDG_RUNTIME_DIR",
  "WAYLAND_DISPLAY",
  "DISPLAY",
  "XAUTHORITY",
  "DBUS_SESSION_BUS_ADDRESS",
  "AT_SPI_BUS_ADDRESS",
  "XDG_CURRENT_DESKTOP",
  "XDG_SESSION_TYPE",
  "XDG_SESSION_ID",
];

export function without(env: Environment, names: readonly string[]): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

/** Our environment, with what a harness stripped of the user's session put back. */
export function userEnvironment(): Environment & { XDG_RUNTIME_DIR: string } {
  const own = process.env;
  const namesDesktop = own.WAYLAND_DISPLAY || IPC_VARIABLES.some((name) => own[name]);
  const env = { ...(namesDesktop ? {} : inheritedSession(own.XDG_RUNTIME_DIR)), ...own };
  const runtime = env.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`;
  const bus = join(runtime, "bus");
  if (!env.DBUS_SESSION_BUS_ADDRESS && existsSync(bus)) env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${bus}`;
  return { ...env, XDG_RUNTIME_DIR: runtime };
}

/** Puts back the user's XDG_CONFIG_HOME if the harness stripped it: without it we would edit the wrong config. */
export function restoreConfigHome(): void {
  const { HOME, XDG_CONFIG_HOME, XDG_RUNTIME_DIR } = process.env;
  if (XDG_CONFIG_HOME || XDG_RUNTIME_DIR) return;
  const harness = ancestors()
    .values()
    .map(environmentOf)
    .find((env) => env.XDG_RUNTIME_DIR);
  if (harness?.XDG_CONFIG_HOME && harness.HOME === HOME) process.env.XDG_CONFIG_HOME = harness.XDG_CONFIG_HOME;
}

/** The harness still has the variables that it did not pass on, and they say which desktop the user is at. */
function inheritedSession(runtime: string | undefined): Environment {
  for (const pid of ancestors()) {
    const env = environmentOf(pid);
    if (env.XDG_RUNTIME_DIR && (!runtime || env.XDG_RUNTIME_DIR === runtime)) {
      return Object.fromEntries(Object.entries(env).filter(([name]) => DESKTOP_VARIABLES.includes(name)));
    }
  }
  return {};
}
