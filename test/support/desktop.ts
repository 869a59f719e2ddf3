import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { startPrivateDesktop } from "../../src/desktop/private";
import { privateSway } from "../../src/desktop/private-sway";
import { privateUmbriel } from "../../src/desktop/private-umbriel";

/** Which compositor the shared desktop tests run on: "sway", "umbriel" or "hyprland". */
export const COMPOSITOR = process.env.TEST_COMPOSITOR ?? (process.env.UMBRIEL_BIN ? "umbriel" : "sway");

/**
 * Starts a real headless desktop. `config` holds extra config lines by compositor, as in `{ sway: "gaps inner 5" }`.
 * Its `env` has a scratch HOME; `spawn(command)` starts a program there, and `stop()` removes everything.
 */
export async function startDesktop({
  outputs = [{ width: 1920, height: 1080 }],
  config = {},
  compositor = COMPOSITOR,
} = {}) {
  const plan = { outputs, config: config[compositor] ?? "" };
  const desktop =
    compositor === "hyprland"
      ? await (await import("./hyprland")).startHyprland(plan)
      : await startPrivateDesktop(plan, [compositor === "umbriel" ? privateUmbriel : privateSway]);
  // Open to all, since under root sway and what it starts run as another user.
  const home = join(desktop.folder, "home");
  mkdirSync(home);
  chmodSync(home, 0o777);
  for (const name of ["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]) delete desktop.env[name];
  delete desktop.env.UMBRIEL_MCP_ENABLE_DANGEROUS;
  Object.assign(desktop.env, {
    HOME: home,
    LANG: "C.UTF-8",
    OMARCHY_PATH: join(home, "no-omarchy"),
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${home}/no-system-bus`,
  });
  return Object.assign(desktop, { home, [Symbol.asyncDispose]: () => desktop.stop() });
}

/** Hyprland keeps the name HEADLESS-1 for itself. */
export const outputName = (number) => `${COMPOSITOR === "hyprland" ? "OUTPUT" : "HEADLESS"}-${number}`;
