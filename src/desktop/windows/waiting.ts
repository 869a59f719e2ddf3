import { Failure, quoted } from "../../base/failure";
import type { Result } from "../../base/reply";
import type { Window } from "../model";
import { confirm, confirmWindow, type Scope } from "./confirm";
import { includesText, matchingWindows, namesWindow, selectWindow, type WindowTarget, windowsText } from "./targets";

export interface WindowWait extends WindowTarget {
  until: "open" | "close" | "title";
  title?: string;
  timeoutMs: number;
}

export async function waitForWindow(scope: Scope, wait: WindowWait): Promise<Result> {
  const { desktop } = scope;
  const { until, title, timeoutMs } = wait;
  const all = await desktop.compositor.windows();
  const hint = `Waited ${timeoutMs} ms. See list_windows.`;
  const hasTitle = (window: Window): boolean => title === undefined || includesText(window.title, title);
  if (until === "title") {
    const window = selectWindow(desktop, all, wait);
    const holds = (now: Window): boolean => (title === undefined ? now.title !== window.title : hasTitle(now));
    return confirmWindow(scope, window, { holds, describe: (now) => `titled ${quoted(now.title)}`, timeoutMs, hint });
  }
  if (until === "close" && !namesWindow(wait) && title === undefined) {
    throw new Failure("Give window_id, match or title for the window that is to close.");
  }
  const old = new Set(all.map(({ id }) => id));
  const meant = (windows: Window[]): Window[] => {
    if (namesWindow(wait)) return matchingWindows(desktop, windows, wait).filter(hasTitle);
    return windows.filter((window) => (title === undefined ? !old.has(window.id) : hasTitle(window)));
  };
  const sought = wait.window_id ?? wait.match ?? title;
  return confirm(scope, {
    subject: sought === undefined ? "a new window" : quoted(sought),
    before: meant(all),
    read: async () => meant(await desktop.compositor.windows()),
    holds: (found) => found.length > 0 === (until === "open"),
    describe: (found) => (found.length > 0 ? `open as ${windowsText(found)}` : "not open"),
    timeoutMs,
    hint,
  });
}
