import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { quoted } from "../base/failure";
import { type Change, percentText } from "./change";
import { onLogind, seatedSession } from "./logind";
import { Absent, type Context, pick } from "./service";

interface Backlight {
  name: string;
  type: string;
  level: number;
  max: number;
}

/** The kernel's advice on which of a panel's interfaces to use. */
const PREFERRED_TYPES = ["firmware", "platform", "raw"];

async function backlights({ env }: Context): Promise<[Backlight, ...Backlight[]]> {
  const folder = join(env.SYSFS_PATH || "/sys", "class", "backlight");
  const read = async (name: string): Promise<Backlight> => {
    const attribute = (file: string): Promise<string> => readFile(join(folder, name, file), "utf8");
    const [type, level, max] = await Promise.all([
      attribute("type"),
      attribute("brightness"),
      attribute("max_brightness"),
    ]);
    return { name, type: type.trim(), level: Number(level), max: Number(max) };
  };
  const found = await Promise.all((await readdir(folder).catch(() => [])).sort().map(read));
  const [best, ...others] = found
    .filter(({ max }) => max > 0)
    .sort((a, b) => PREFERRED_TYPES.indexOf(a.type) - PREFERRED_TYPES.indexOf(b.type));
  if (!best)
    throw new Absent("No display has a backlight", "An external monitor is dimmed with ddcutil or its own buttons");
  return [best, ...others];
}

function percentOf(level: number, { max }: Backlight): number {
  return Math.round((level / max) * 100);
}

export async function brightnessStatus(context: Context): Promise<unknown> {
  return (await backlights(context)).map((light) => ({ device: light.name, percent: percentOf(light.level, light) }));
}

export async function brightnessChange(
  percent: number,
  device: string | undefined,
  context: Context,
): Promise<Change<number>> {
  const all = await backlights(context);
  const light = device === undefined ? all[0] : pick("backlight", device, all, ({ name }) => [name]);
  // Level 0 turns many panels off.
  const level = Math.max(1, Math.round((light.max * percent) / 100));
  const session = await seatedSession(context);
  const method = { ...session, member: "SetBrightness", signature: "ssu", body: ["backlight", light.name, level] };
  return {
    label: `brightness of ${quoted(light.name)}`,
    wanted: level,
    show: (value) => percentText(percentOf(value, light)),
    read: async () => (await backlights(context)).find(({ name }) => name === light.name)?.level,
    write: () => onLogind(context, (bus) => bus.call(method)),
  };
}
