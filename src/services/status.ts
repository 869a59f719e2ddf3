import { messageOf } from "../base/failure";
import type { Environment } from "../base/program";
import { appearanceStatus, findShell } from "./appearance";
import { audioStatus } from "./audio";
import { bluetoothStatus } from "./bluetooth";
import { brightnessStatus } from "./brightness";
import { mediaStatus } from "./media";
import { networkStatus } from "./network-manager";
import { notificationCapabilities } from "./notifications";
import { updatesStatus } from "./packages";
import { batteryStatus, profileStatus } from "./power";
import { Absent, type Context } from "./service";
import { systemStatus } from "./system";

export type Section = keyof typeof READERS;
type Reader = (context: Context, detailed: boolean) => Promise<unknown>;

/** Each section's lines. Every reader has its own deadline. */
const READERS = {
  system: { system: systemStatus },
  power: { battery: batteryStatus, power_profile: profileStatus },
  audio: { audio: audioStatus },
  network: { network: networkStatus },
  bluetooth: { bluetooth: bluetoothStatus },
  brightness: { brightness: brightnessStatus },
  media: { media: mediaStatus },
  appearance: { appearance: appearanceStatus },
  updates: { updates: updatesStatus },
} satisfies Record<string, Record<string, Reader>>;

/** The others run several programs or reach the network. */
const SUMMARY: Section[] = ["system", "power", "audio", "network", "bluetooth", "brightness", "media"];
const LONGEST_TEXT = 300;

/** The named sections in full, or a summary. */
export async function desktopStatus(sections: Section[], context: Context): Promise<string> {
  const detailed = sections.length > 0;
  const readers = [...new Set(detailed ? sections : SUMMARY)].flatMap((name) => Object.entries<Reader>(READERS[name]));
  const line = async ([label, read]: [string, Reader]): Promise<string> => {
    try {
      return `${label}: ${JSON.stringify(await read(context, detailed), shorten)}`;
    } catch (error) {
      context.signal.throwIfAborted();
      return error instanceof Absent ? `${label}: none. ${error.reason}.` : `${label}: unreadable. ${messageOf(error)}`;
    }
  };
  return (await Promise.all(readers.map(line))).join("\n");
}

/** Titles and names come from other programs, at any length. */
function shorten(_key: string, value: unknown): unknown {
  return typeof value === "string" && value.length > LONGEST_TEXT
    ? `${value.slice(0, LONGEST_TEXT).toWellFormed()}…`
    : value;
}

export interface OptionalService {
  name: string;
  /** Why it cannot be used. Undefined when it can. */
  problem?: string;
  advice?: string;
}

/** Which of the services behind the desktop tools can be used. */
export function optionalServices(env: Environment): Promise<OptionalService[]> {
  const context = { env, signal: new AbortController().signal };
  const probes: Record<string, Reader> = {
    ...READERS.power,
    ...READERS.audio,
    ...READERS.network,
    ...READERS.bluetooth,
    ...READERS.brightness,
    notifications: notificationCapabilities,
    async appearance() {
      if (!(await findShell(context))) throw new Absent("Neither Noctalia nor Omarchy was found");
    },
  };
  return Promise.all(
    Object.entries(probes).map(([name, probe]) =>
      probe(context, false).then(
        () => ({ name }),
        (error) =>
          error instanceof Absent
            ? { name, problem: error.reason, advice: error.advice }
            : { name, problem: messageOf(error) },
      ),
    ),
  );
}
