import { Failure, messageOf, quoted } from "../../base/failure";
import { boxText } from "../../base/geometry";
import { type Result, verdict } from "../../base/reply";
import { requireDangerous } from "../../base/settings";
import type { Action } from "../controls";
import type { Desktop } from "../desktop";
import { type Output, windowText } from "../model";
import { watchUntil } from "../watch";
import { closeWindow, killWindow } from "./closing";
import type { Scope } from "./confirm";
import { placeText } from "./placement";
import { selectWindow } from "./targets";
import { snapshot, workspaceText } from "./workspaces";

const EFFECT_LIMIT_MS = 500;
const PROGRAM_LIMIT_MS = 2000;
const LISTED_CHANGES = 12;

/** Everything that can be measured: for each thing, by a lasting key, its name and its state. */
type Facts = Map<string, { name: string; state: string }>;

/** Sends an action that the profile allows, unless a guard refuses it, and reports what changed. */
export async function runAction(scope: Scope, action: Action): Promise<Result> {
  switch (action.effect) {
    case "closes-window":
    case "kills-window":
      return closeByAction(scope, action);
    case "quits-session":
      await requireDangerous("quitting the session");
      return quit(scope, action);
    case "turns-off-output":
      if (mayLeaveNoScreen(await scope.desktop.compositor.outputs(), action.output)) {
        await requireDangerous("turning off what may be the last output");
      }
  }
  return sendAndCompare(scope, action);
}

/** An alias may stand for any output, and one whose power is not reported may be dark, so neither is trusted. */
function mayLeaveNoScreen(outputs: readonly Output[], name: string | undefined): boolean {
  const named = outputs.find((output) => output.name === name);
  return !named || !outputs.some((output) => output !== named && output.enabled && output.powered);
}

async function closeByAction(scope: Scope, { effect, windowId, text, send }: Action): Promise<Result> {
  if (windowId === undefined) {
    throw new Failure(
      `Refused: ${quoted(text)} does not name exactly one window, so it might close this agent's. ` +
        "Nothing was done. Use close_window or kill_window.",
    );
  }
  const all = await scope.desktop.compositor.windows();
  const window = selectWindow(scope.desktop, all, { window_id: windowId });
  return (effect === "kills-window" ? killWindow : closeWindow)(scope, window, all, send);
}

async function quit({ desktop: { compositor }, signal }: Scope, action: Action): Promise<Result> {
  let hint = "It may be asking the user: do not send it again.";
  const { held } = await watchUntil(compositor, {
    read: () => compositor.windows().catch(() => undefined),
    holds: (windows) => windows === undefined,
    // The compositor may go before it replies, so an error counts only if it stays.
    act: () =>
      action.send().catch((error) => {
        hint = messageOf(error);
      }),
    signal,
  });
  if (held) return verdict("confirmed", `${compositor.name} was running; now it no longer answers.`);
  return verdict("not_confirmed", `${compositor.name} is still running. ${hint}`);
}

async function sendAndCompare({ desktop, signal }: Scope, action: Action): Promise<Result> {
  const before = await readFacts(desktop);
  const { held, state: changes } = await watchUntil(desktop.compositor, {
    read: async () => differences(before, await readFacts(desktop)),
    holds: (found) => found.length > 0,
    act: () => action.send(),
    timeoutMs: action.effect === "safe" ? EFFECT_LIMIT_MS : PROGRAM_LIMIT_MS,
    signal,
  });
  const sent = quoted(action.text, 300);
  if (!held) {
    // A safe action has no state that must come about. A program that opens no window may have failed.
    return verdict(
      action.effect === "safe" ? "unchanged" : "not_confirmed",
      `${desktop.compositor.name} accepted ${sent}, but no window, workspace or output changed. ` +
        "Its effect may lie elsewhere: look before sending it again.",
    );
  }
  const more = changes.length > LISTED_CHANGES ? [`and ${changes.length - LISTED_CHANGES} more`] : [];
  return verdict("confirmed", [`after ${sent}:`, ...changes.slice(0, LISTED_CHANGES), ...more].join("\n"));
}

/** Titles are left out: they change by themselves, and would pass for the action's effect. */
async function readFacts(desktop: Desktop): Promise<Facts> {
  const [{ windows, workspaces, outputs }, overview] = await Promise.all([
    snapshot(desktop),
    desktop.compositor.overviewOpen().catch(() => false),
  ]);
  const facts: Facts = new Map();
  const add = (key: string, name: string, ...parts: (string | false | undefined)[]): void => {
    facts.set(key, { name, state: parts.filter(Boolean).join(", ") });
  };
  const names = new Map(workspaces.map(({ id, name }) => [id, `workspace ${quoted(name)}`]));
  add("keyboard", "the keyboard", `with window ${windows.find(({ hasKeyboard }) => hasKeyboard)?.id ?? "none"}`);
  add("overview", "the overview", overview ? "open" : "closed");
  for (const { name, enabled, powered = true, box, scale, transform } of outputs) {
    const state = enabled ? [powered ? "on" : "powered off", boxText(box), `scale ${scale}`, transform] : ["disabled"];
    add(`output ${name}`, `output ${name}`, ...state);
  }
  for (const workspace of workspaces) {
    const { id, name, focused, active, output, index, layout } = workspace;
    const shown = focused ? "focused" : active ? "shown" : "hidden";
    const place = `${quoted(name)} at ${index ?? "no number"} on ${output}`;
    add(`workspace ${id}`, workspaceText(workspace), shown, place, layout);
  }
  for (const window of windows) {
    add(`window ${window.id}`, windowText(window), placeText(window), names.get(window.workspaceId ?? ""));
  }
  return facts;
}

function differences(before: Facts, after: Facts): string[] {
  return [...new Map([...before, ...after])].flatMap(([key, { name }]) => {
    const [was = "absent", now = "gone"] = [before.get(key)?.state, after.get(key)?.state];
    return was === now ? [] : [`${name} was ${was}; now ${now}`];
  });
}
