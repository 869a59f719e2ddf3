import { Failure, quoted } from "../../base/failure";
import type { Desktop } from "../desktop";
import { type Window, windowText } from "../model";
import { hostsAmong } from "./host";

export interface WindowTarget {
  window_id?: string;
  match?: string;
}

const LISTED_WINDOWS = 12;

export function windowsText(windows: readonly Window[]): string {
  const listed = windows.slice(0, LISTED_WINDOWS).map(windowText).join(", ") || "none";
  return windows.length > LISTED_WINDOWS ? `${listed} and ${windows.length - LISTED_WINDOWS} more` : listed;
}

export function namesWindow({ window_id, match }: WindowTarget): boolean {
  return window_id !== undefined || match !== undefined;
}

/** Every window that `target` could mean; with an empty target, the one that has the keyboard. */
export function matchingWindows(desktop: Desktop, all: readonly Window[], target: WindowTarget): Window[] {
  const { window_id: id, match } = target;
  if (id !== undefined && match !== undefined)
    throw new Failure("Give window_id or match, not both. Nothing was done.");
  if (id === "self") return hostsAmong(desktop, all);
  if (id !== undefined) return all.filter((window) => window.id === id);
  if (match === undefined) return all.filter((window) => window.hasKeyboard);
  return all.filter(({ appId, title }) => includesText(appId, match) || includesText(title, match));
}

export function includesText(text: string, part: string): boolean {
  return text.normalize().toLowerCase().includes(part.normalize().toLowerCase());
}

/** The one window that `target` means among `all` the desktop's windows. It never guesses. */
export function selectWindow(desktop: Desktop, all: readonly Window[], target: WindowTarget): Window {
  const matches = matchingWindows(desktop, all, target);
  const [first] = matches;
  if (!first) throw new Failure(`${whyNone(target)} Nothing was done. Open windows: ${windowsText(all)}.`);
  if (matches.length === 1) return first;
  throw new Failure(
    `${quoted(target.match ?? target.window_id ?? "")} fits ${matches.length} windows, so nothing was done. ` +
      `Give the window_id of one: ${windowsText(matches)}.`,
  );
}

function whyNone({ window_id: id, match }: WindowTarget): string {
  if (id === "self")
    return "No window here is an ancestor of this server or attached to its tmux session, as under ssh.";
  if (id !== undefined) return `No window has the id ${quoted(id)}.`;
  if (match !== undefined) return `No window has ${quoted(match)} in its app id or title.`;
  return "No window has the keyboard, so give window_id or match.";
}
