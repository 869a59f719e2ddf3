import { readdir } from "node:fs/promises";
import { createConnection } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import * as v from "valibot";
import { withDeadline } from "../base/deadline";
import { errorCode, Failure, quoted } from "../base/failure";
import { configHome } from "../base/settings";
import { holdsIdleInhibitor } from "./logind";
import type { Context } from "./service";
import type { Setting, Shell } from "./shell";

// Noctalia has no command that lists these.
const PALETTES = "Ayu,Catppuccin,Dracula,Eldritch,Gruvbox,Kanagawa,Noctalia,Nord,Rosé Pine,Tokyo-Night".split(",");
const WALLPAPER_SCHEMES =
  "m3-tonal-spot m3-content m3-fruit-salad m3-rainbow m3-monochrome vibrant faithful soft dysfunctional muted".split(
    " ",
  );
const ANSWER_MS = 2000;

const state = v.pipe(v.string(), v.parseJson(), v.object({ barVisible: v.boolean(), locked: v.boolean() }));

async function send(command: string, { env, signal }: Context): Promise<string> {
  // It splits a command at white space and joins the words again, and reads a directory up to the byte 0x1e.
  if (/\p{Cc}| {2}| $/u.test(command)) {
    throw new Failure("Noctalia cannot take a name with control characters, or doubled or trailing spaces.");
  }
  const socket = createConnection(`${env.XDG_RUNTIME_DIR}/noctalia-${env.WAYLAND_DISPLAY || "wayland-0"}.sock`);
  try {
    const late = `Noctalia did not answer within ${ANSWER_MS / 1000} s.`;
    const reply = (await withDeadline(text(socket.end(command)), ANSWER_MS, late, signal)).trim();
    if (reply.startsWith("error:")) throw new Failure(`Noctalia answered ${quoted(reply, 400)}.`);
    return reply;
  } finally {
    socket.destroy();
  }
}

/** Undefined when it is not running on this desktop. */
export async function findNoctalia(context: Context): Promise<Shell | undefined> {
  const ask = (command: string): Promise<string> => send(command, context);
  const status = async (): Promise<v.InferOutput<typeof state>> => v.parse(state, await ask("status"));
  try {
    await status();
  } catch (error) {
    if (["ENOENT", "ECONNREFUSED"].includes(errorCode(error) ?? "")) return undefined;
    throw error;
  }
  return {
    name: "Noctalia",
    settings: {
      theme: {
        choices: themes,
        read: async () => (await ask("color-scheme-get")).replace(/^builtin /, ""),
        write: (theme) => ask(`color-scheme-set ${PALETTES.includes(theme) ? "builtin " : ""}${theme}`),
      },
      dark_mode: {
        read: async () => (await ask("theme-mode-get")) === "dark",
        write: (dark) => ask(`theme-mode-set ${dark ? "dark" : "light"}`),
      },
      wallpaper: { read: () => ask("wallpaper-get"), write: (path) => ask(`wallpaper-set ${path}`) },
      night_light: {
        note: () => "This switches Noctalia's schedule, which warms the screen only at night.",
        read: async () => undefined,
        write: (on) => ask(on ? "nightlight-enable" : "nightlight-disable"),
      },
      bar: { read: async () => (await status()).barVisible, write: (shown) => ask(shown ? "bar-show" : "bar-hide") },
      do_not_disturb: {
        read: async () => (await ask("notification-dnd-status")) === "on",
        write: (on) => ask(`notification-dnd-set ${on ? "on" : "off"}`),
      },
      stay_awake: caffeine(context),
    },
    lock: { read: async () => (await status()).locked, write: () => ask("session lock") },
    end: (action) => ask(`session ${action}`),
  };
}

async function themes(): Promise<string[]> {
  const files = await readdir(join(configHome(), "noctalia", "palettes")).catch(() => []);
  const custom = files.filter((file) => file.endsWith(".json")).map((file) => `custom ${file.replace(/\.json$/, "")}`);
  return [...PALETTES, ...custom.sort(), ...WALLPAPER_SCHEMES.map((scheme) => `wallpaper ${scheme}`)];
}

/** It holds a logind inhibitor where it can, and else a Wayland one that nobody can see: only a seen one is evidence. */
function caffeine(context: Context): Setting<boolean> {
  let seen = false;
  return {
    async read() {
      const held = await holdsIdleInhibitor("noctalia", context).catch(() => undefined);
      seen ||= held === true;
      return seen ? held : undefined;
    },
    write: (on) => send(on ? "caffeine-enable" : "caffeine-disable", context),
  };
}
