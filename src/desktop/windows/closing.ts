import { Failure } from "../../base/failure";
import { type Result, verdict } from "../../base/reply";
import { type Window, windowText } from "../model";
import { watchUntil } from "../watch";
import type { Scope } from "./confirm";
import { hostsAmong, isHost, runsUnder } from "./host";
import { windowsText } from "./targets";

/** `all` is the window list that `window` came from, and `act` sends the request. */
export type Closing = (scope: Scope, window: Window, all: Window[], act: () => Promise<void>) => Promise<Result>;

function refuseHost({ desktop }: Scope, window: Window, all: Window[]): void {
  if (!isHost(desktop, window, all)) return;
  throw new Failure(
    `Refused: ${windowText(window)} hosts this agent, so only the user may close it. Nothing was done.`,
  );
}

function sameProgram(a: Window, b: Window): boolean {
  return a.pid === undefined ? a.appId === b.appId : a.pid === b.pid;
}

function missingFrom(windows: readonly Window[], others: readonly Window[]): Window[] {
  const ids = new Set(others.map(({ id }) => id));
  return windows.filter(({ id }) => !ids.has(id));
}

export const closeWindow: Closing = async (scope, window, all, act) => {
  refuseHost(scope, window, all);
  const { compositor } = scope.desktop;
  const isGone = (now: Window[]): boolean => !now.some(({ id }) => id === window.id);
  const dialogs = (now: Window[]): Window[] => missingFrom(now, all).filter((other) => sameProgram(window, other));
  const { state } = await watchUntil(compositor, {
    read: () => compositor.windows(),
    holds: (now) => isGone(now) || dialogs(now).length > 0,
    act,
    signal: scope.signal,
  });
  if (isGone(state)) return verdict("confirmed", `${windowText(window)} was open; now closed.`);
  const asking = dialogs(state);
  const why =
    asking.length > 0
      ? `It raised a dialog, perhaps about unsaved changes: ${windowsText(asking)}. Read it before answering.`
      : "It may be asking about unsaved changes inside its window: take a screenshot. kill_window would lose them.";
  return verdict("not_confirmed", `${windowText(window)} is still open. ${why}`);
};

export const killWindow: Closing = async (scope, window, all, act) => {
  refuseHost(scope, window, all);
  const { desktop, signal } = scope;
  const family = all.filter((other) => sameProgram(window, other));
  if (runsUnder(desktop, window) || hostsAmong(desktop, all, family).length > 0) {
    throw new Failure(
      `Refused: this agent runs under the process of ${windowText(window)}. Nothing was done. Use close_window.`,
    );
  }
  // X11 windows can share the pid of their X server, and windows with no pid are related only by a guess.
  const doomed = window.xwayland || window.pid === undefined ? [window] : family;
  const { held, state } = await watchUntil(desktop.compositor, {
    read: () => desktop.compositor.windows(),
    holds: (now) => missingFrom(doomed, now).length === doomed.length,
    act,
    signal,
  });
  const gone = missingFrom(family, state);
  if (!held) {
    const left = windowsText(missingFrom(doomed, gone));
    return verdict("not_confirmed", `still open after the kill: ${left}. The process may be stuck in the kernel.`);
  }
  const others = missingFrom(gone, [window]);
  const taken = others.length > 0 ? ` Its process took with it ${windowsText(others)}.` : "";
  return verdict("confirmed", `${windowText(window)} was open; now killed.${taken}`);
};
