import * as v from "valibot";
import { Failure, quoted } from "../base/failure";
import { type Change, percentText } from "./change";
import { CommandFailure, outputOf } from "./command";
import { Absent, type Context, notRunning, pick } from "./service";

export type Direction = "output" | "input";

export interface AudioDevice {
  id: number;
  direction: Direction;
  name: string;
  description: string;
  default: boolean;
  volume?: number;
  muted?: boolean;
}

export interface AudioRequest {
  target?: Direction;
  device?: string;
  volume?: number;
  allow_over_100?: boolean;
  muted?: boolean;
}

const PW_DUMP = { arch: "pipewire", debian: "pipewire-bin", fedora: "pipewire-utils" };
const DEFAULT_KEYS = { output: "default.audio.sink", input: "default.audio.source" };

// pw-dump prints a name that looks like a number without quotes.
const text = v.pipe(v.union([v.string(), v.number()]), v.transform(String));
const node = v.object({
  type: v.literal("PipeWire:Interface:Node"),
  id: v.number(),
  info: v.object({
    props: v.object({
      "media.class": v.pipe(v.string(), v.regex(/^Audio\/(Sink|Source|Duplex)(\/Virtual)?$/)),
      "node.name": text,
      "node.description": v.optional(text),
    }),
    params: v.object({
      Props: v.optional(
        v.array(v.object({ mute: v.optional(v.boolean()), channelVolumes: v.optional(v.array(v.number())) })),
      ),
    }),
  }),
});
const defaults = v.object({
  props: v.object({ "metadata.name": v.literal("default") }),
  metadata: v.array(v.object({ key: v.string(), value: v.fallback(v.object({ name: text }), { name: "" }) })),
});

export function parseDump(dump: string): AudioDevice[] {
  // Objects that change while it is being written come in a further array.
  const objects: unknown[] = JSON.parse(`[${dump.replaceAll(/^\]\n\[/gm, "],[")}]`).flat();
  const all = <Parsed>(schema: v.GenericSchema<unknown, Parsed>): Parsed[] =>
    objects.filter((object) => v.is(schema, object)).map((object) => v.parse(schema, object));
  const chosen = new Map(all(defaults).flatMap(({ metadata }) => metadata.map(({ key, value }) => [key, value.name])));
  const nodes = new Map(all(node).map(({ id, info }) => [id, info]));
  return [...nodes].flatMap(([id, { props, params }]) => {
    const { "media.class": kind, "node.name": name, "node.description": description = name } = props;
    const { channelVolumes: gains, mute: muted } = params.Props?.find((one) => one.channelVolumes) ?? {};
    // The gain is the cube of what mixers show.
    const volume = gains && Math.round(Math.cbrt(Math.max(0, ...gains)) * 100);
    return (["output", "input"] as const)
      .filter((direction) => !kind.includes(direction === "output" ? "Source" : "Sink"))
      .map((direction) => {
        return {
          id,
          direction,
          name,
          description,
          default: chosen.get(DEFAULT_KEYS[direction]) === name,
          volume,
          muted,
        };
      });
  });
}

async function audioDevices(context: Context): Promise<AudioDevice[]> {
  try {
    return parseDump(await outputOf({ argv: ["pw-dump"], package: PW_DUMP, timeoutMs: 2000 }, context));
  } catch (error) {
    const refused = error instanceof CommandFailure && error.message.includes("connect");
    throw refused ? notRunning({ name: "PipeWire", package: "pipewire" }) : error;
  }
}

export async function audioStatus(context: Context, detailed: boolean): Promise<unknown> {
  const devices = await audioDevices(context);
  if (detailed) return devices.map(({ id: _, ...device }) => device);
  const current = devices.filter((device) => device.default);
  return Object.fromEntries(
    current.map(({ direction, description: device, volume, muted }) => [direction, { device, volume, muted }]),
  );
}

export async function audioChanges(request: AudioRequest, context: Context): Promise<Change[]> {
  const { target = "output", device: wanted, volume, muted } = request;
  if (volume !== undefined && volume > 100 && !request.allow_over_100) {
    throw new Failure(
      "Nothing was done: over 100% distorts and can hurt. If the user asked for it, set allow_over_100.",
    );
  }
  // Reading costs a process, so a reading is kept until the next write.
  let devices: AudioDevice[] = [];
  let stale = true;
  const read = async (): Promise<AudioDevice[]> => {
    if (stale) devices = (await audioDevices(context)).filter(({ direction }) => direction === target);
    return devices;
  };
  const device =
    wanted === undefined
      ? (await read()).find((one) => one.default)
      : pick(`audio ${target}`, wanted, await read(), ({ name, description }) => [name, description]);
  if (!device) throw new Absent(`There is no default audio ${target}`, "Check that WirePlumber runs and has a device");
  stale = false;
  const readDevice = async (): Promise<AudioDevice | undefined> => (await read()).find(({ id }) => id === device.id);
  const wpctl =
    (verb: string, ...values: string[]) =>
    (): Promise<string> => {
      stale = true;
      return outputOf({ argv: ["wpctl", verb, String(device.id), ...values], package: "wireplumber" }, context);
    };
  const of = `of ${quoted(device.description)}`;
  const loudness = volume !== undefined && {
    label: `volume ${of}`,
    wanted: volume,
    show: percentText,
    read: async () => (await readDevice())?.volume,
    write: wpctl("set-volume", `${volume}%`),
  };
  const silence = muted !== undefined && {
    label: `mute ${of}`,
    wanted: muted,
    read: async () => (await readDevice())?.muted,
    write: wpctl("set-mute", muted ? "1" : "0"),
  };
  const choice = wanted !== undefined && {
    label: `default ${target}`,
    wanted: device.name,
    read: async () => (await read()).find((one) => one.default)?.name ?? "",
    write: wpctl("set-default"),
  };
  // In this order nothing is ever heard at the old volume.
  return (muted ? [silence, loudness, choice] : [loudness, silence, choice]).filter((change) => change !== false);
}
