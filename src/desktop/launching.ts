import { basename } from "node:path";
import { quoted } from "../base/failure";
import { boxText } from "../base/geometry";
import { programOf, startTimeOf } from "../base/processes";
import { findProgram } from "../base/program";
import { type Result, verdict } from "../base/reply";
import type { Desktop } from "./desktop";
import { type Window, windowText } from "./model";
import { watchUntil } from "./watch";

/** How long a window that may be somebody else's waits for one that is more plainly ours. */
const DOUBT_MS = 1500;

export interface Launch {
  command: string;
  timeoutMs: number;
  signal: AbortSignal;
  /** The user's desktop, when the launch is on a private one: a single-instance program may open its window there. */
  elsewhere?: Desktop;
}

/** Returns a function that lists the windows opened since. */
async function newcomersOn({ compositor }: Desktop): Promise<() => Promise<Window[]>> {
  const before = new Set((await compositor.windows()).map(({ id }) => id));
  return async () => (await compositor.windows()).filter(({ id }) => !before.has(id));
}

export async function launch(desktop: Desktop, { command, timeoutMs, signal, elsewhere }: Launch): Promise<Result> {
  const newHere = await newcomersOn(desktop);
  const newElsewhere = elsewhere && (await newcomersOn(elsewhere).catch(() => undefined));
  const words = command
    .toLowerCase()
    .split(/[\s"'=;&|]+/)
    .map((word) => basename(word))
    .filter((word) => word.length > 2);
  const isNamed = ({ appId, pid }: Window): boolean =>
    words.some((word) => appId.toLowerCase().includes(word) || (pid && programOf(pid).toLowerCase() === word));
  const startedAt = Date.now();
  const ranBefore = ({ pid }: Window): boolean => pid !== undefined && startTimeOf(pid) < startedAt - 50;

  let firstSeen: number | undefined;
  const { state } = await watchUntil(desktop.compositor, {
    act: () => desktop.spawn(command),
    read: async () => ({ here: await newHere(), there: (await newElsewhere?.().catch(() => [])) ?? [] }),
    holds({ here, there }) {
      const named = there.some((window) => isNamed(window) && ranBefore(window));
      firstSeen = here.length > 0 || named ? (firstSeen ?? performance.now()) : undefined;
      return here.some(isNamed) || (firstSeen !== undefined && performance.now() - firstSeen > DOUBT_MS);
    },
    timeoutMs,
    signal,
  });

  const window = state.here.find(isNamed) ?? state.here[0];
  if (window) {
    const focus = window.hasKeyboard ? "It has the keyboard." : "It does not have the keyboard.";
    const origin = ranBefore(window) ? " A program that was already running opened it." : "";
    const doubt = isNamed(window)
      ? ""
      : " The command does not name its program, so check that it is the one you meant.";
    return verdict("confirmed", `${windowText(window)} opened, ${boxText(window.box)}. ${focus}${origin}${doubt}`);
  }
  return verdict(
    "not_confirmed",
    `the command was started, but no window appeared here. ${hint(desktop, command, state.there)}`,
  );
}

function hint(desktop: Desktop, command: string, elsewhere: Window[]): string {
  const separate = "give it a profile of its own, such as --user-data-dir or --new-instance";
  if (elsewhere[0]) {
    return `${windowText(elsewhere[0])} opened on the user's desktop meanwhile. A single-instance program does that: ${separate}.`;
  }
  const [, program] = /^\s*([\w./+-]+)(\s|$)/.exec(command) ?? [];
  if (program && !["cd", "exec", "export"].includes(program) && !findProgram(program, desktop.env)) {
    return `${quoted(program)} is not on this server's PATH.`;
  }
  const single = desktop.isPrivate
    ? ` A single-instance program opens its window on the desktop where it already runs: ${separate}.`
    : "";
  return `It may be slow, have failed or have no window: try wait_for_window before starting it again.${single}`;
}
