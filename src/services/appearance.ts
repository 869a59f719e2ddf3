import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { Failure, messageOf, quoted } from "../base/failure";
import type { Change } from "./change";
import { outputOf } from "./command";
import { findNoctalia } from "./noctalia";
import { Omarchy } from "./omarchy";
import { Absent, type Context, pick } from "./service";
import type { Appearance, Setting, Shell } from "./shell";

/** In the order of change: a theme brings its own mode and wallpaper. */
const NAMES = [
  "theme",
  "dark_mode",
  "wallpaper",
  "font",
  "night_light",
  "bar",
  "do_not_disturb",
  "stay_awake",
] as const;
const GSETTINGS = { arch: "glib2", debian: "libglib2.0-bin", fedora: "glib2" };

type AnySettings = Partial<Record<keyof Appearance, Setting<string | boolean>>>;

/** A running shell wins over one that is only installed. */
export async function findShell(context: Context): Promise<Shell | undefined> {
  return (await findNoctalia(context)) ?? Omarchy.find(context);
}

function settingsOf(shell: Shell | undefined, context: Context): AnySettings {
  const gsettings = (verb: string, ...value: string[]): Promise<string> =>
    outputOf(
      { argv: ["gsettings", verb, "org.gnome.desktop.interface", "color-scheme", ...value], package: GSETTINGS },
      context,
    );
  const preference: Setting<boolean> = {
    note: () => "This is the preference that applications follow; a theme keeps its own colours.",
    read: async () => (await gsettings("get")) === "'prefer-dark'",
    write: (dark) => gsettings("set", dark ? "prefer-dark" : "prefer-light"),
  };
  return { dark_mode: preference, ...shell?.settings };
}

export async function appearanceStatus(context: Context): Promise<unknown> {
  const shell = await findShell(context);
  const settings = settingsOf(shell, context);
  const entry = async (name: string, value: Promise<unknown> | undefined): Promise<[string, unknown]> => [
    name,
    await value?.then(
      (known) => known ?? "unknown",
      (error) => ({ error: error instanceof Absent ? error.reason : messageOf(error) }),
    ),
  ];
  const entries = await Promise.all([
    ...NAMES.map((name) => entry(name, settings[name]?.read())),
    ...NAMES.map((name) => entry(`${name}s`, settings[name]?.choices?.())),
  ]);
  return { shell: shell?.name ?? "none", ...Object.fromEntries(entries) };
}

export async function appearanceChanges(request: Partial<Appearance>, context: Context): Promise<Change[]> {
  const shell = await findShell(context);
  const settings = settingsOf(shell, context);
  const values = { ...request, wallpaper: request.wallpaper && (await imagePath(request.wallpaper)) };
  const changes: Change[] = [];
  for (const label of NAMES) {
    const [wanted, setting] = [values[label], settings[label]];
    if (wanted === undefined) continue;
    if (!setting) {
      if (shell) throw new Absent(`${shell.name} here has no command for ${label}`);
      throw new Absent(
        `No desktop shell that can set ${label} is running`,
        "It needs the noctalia package, or Omarchy",
      );
    }
    if (setting.choices) {
      const choices = (await setting.choices()).filter((choice) => !choice.startsWith("-"));
      pick(label, String(wanted), [...new Set(choices)], (choice) => [choice]);
    }
    changes.push({ label, wanted, note: setting.note, read: () => setting.read(), write: () => setting.write(wanted) });
  }
  return changes;
}

/** Shells take any file, and then show nothing. */
async function imagePath(given: string): Promise<string> {
  const path = given.replace(/^~(?=\/)/, () => homedir());
  const file = Bun.file(path);
  if (!path.startsWith("/") || !(await file.exists())) {
    throw new Failure(`Nothing was done: ${quoted(given)} is not the absolute path of a file.`);
  }
  const real = await realpath(path);
  if (![path, real].some((name) => /\.(jpe?g|png|webp|gif|bmp|avif|jxl|svg|tiff?)$/i.test(name))) {
    throw new Failure(`Nothing was done: ${quoted(given)} is not named like an image.`);
  }
  return real;
}
