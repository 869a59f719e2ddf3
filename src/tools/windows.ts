import * as v from "valibot";
import { Failure } from "../base/failure";
import { type Window, windowText } from "../desktop/model";
import { type Closing, closeWindow, killWindow } from "../desktop/windows/closing";
import { confirm, confirmWindow, stillOpen } from "../desktop/windows/confirm";
import { stateText } from "../desktop/windows/placement";
import { namesWindow } from "../desktop/windows/targets";
import { waitForWindow } from "../desktop/windows/waiting";
import { count, described, flag, name } from "./schemas";
import { defineTool, type Tool } from "./tool";
import { scopeOf, targetWindow, windowTarget } from "./window-target";
import { actionTools } from "./windows-actions";
import { layoutTools } from "./windows-layout";
import { workspaceTools } from "./windows-workspaces";

const LONGEST_WAIT_MS = 300_000;

const focusWindow = defineTool({
  name: "focus_window",
  description: "Show a window and give it the keyboard.",
  profile: "no-exec",
  effect: "control",
  input: { ...windowTarget, warp_cursor: flag },
  check(target) {
    if (!namesWindow(target)) throw new Failure("Give window_id or match. Nothing was done.");
  },
  async run({ warp_cursor: warp = false, ...target }, call) {
    const { window, windows, ...scope } = await targetWindow(call, target);
    const { compositor } = scope.desktop;
    return confirm<Window[]>(scope, {
      subject: "the keyboard",
      before: windows,
      read: () => compositor.windows(),
      holds: (all) => stillOpen(all, window).hasKeyboard,
      act: () => compositor.focus(window, warp),
      always: warp,
      describe: (all) => `with ${windowText(all.find(({ hasKeyboard }) => hasKeyboard))}`,
      hint: "A launcher, a dialog, the overview or the lock screen may hold it. Take a screenshot.",
    });
  },
});

function ending(verb: "close" | "kill", end: Closing, description: string): Tool {
  return defineTool({
    name: `${verb}_window`,
    description,
    profile: "no-exec",
    effect: "control",
    destructive: true,
    input: windowTarget,
    async run(target, call) {
      const { window, windows, ...scope } = await targetWindow(call, target);
      return end(scope, window, windows, () => scope.desktop.compositor[verb](window));
    },
  });
}

function toggle(key: "fullscreen" | "floating", setter: "setFullscreen" | "setFloating"): Tool {
  return defineTool({
    name: `toggle_${key}`,
    description: `Toggle ${key} for a window (default: focused), or set it to state.`,
    profile: "no-exec",
    effect: "control",
    input: { ...windowTarget, state: flag },
    async run({ state, ...target }, call) {
      const { window, ...scope } = await targetWindow(call, target);
      const wanted = state ?? !window[key];
      return confirmWindow(scope, window, {
        holds: (now) => now[key] === wanted,
        act: () => scope.desktop.compositor[setter](window, wanted),
        describe: stateText,
        hint: "The application or a window rule may forbid it. To try again, give state.",
      });
    },
  });
}

const wait = defineTool({
  name: "wait_for_window",
  description: "Wait for a window to open (default; with no target, any new one), close or take a title.",
  profile: "read-only",
  effect: "read",
  input: {
    ...windowTarget,
    until: v.optional(v.picklist(["open", "close", "title"])),
    title: v.optional(described(name, "Part of the awaited title")),
    timeout_ms: v.optional(count, 10_000),
  },
  async run({ until = "open", timeout_ms, ...input }, call) {
    return waitForWindow(await scopeOf(call), { ...input, until, timeoutMs: Math.min(timeout_ms, LONGEST_WAIT_MS) });
  },
});

export const windowTools: Tool[] = [
  focusWindow,
  ending("close", closeWindow, "Ask a window (default: focused) to close. Reports a dialog it raises."),
  ending("kill", killWindow, "Kill a window's process, with all its windows and unsaved work. Prefer close_window."),
  toggle("fullscreen", "setFullscreen"),
  toggle("floating", "setFloating"),
  wait,
  ...workspaceTools,
  ...layoutTools,
  ...actionTools,
];
