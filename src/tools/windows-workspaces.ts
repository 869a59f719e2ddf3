import { confirm } from "../desktop/windows/confirm";
import { selectWindow } from "../desktop/windows/targets";
import {
  focusedWorkspace,
  moveTo,
  NEXT_EMPTY,
  selectWorkspace,
  snapshot,
  switchTo,
  workspaceText,
} from "../desktop/windows/workspaces";
import { described, flag, name } from "./schemas";
import { defineTool, type Tool } from "./tool";
import { scopeOf, windowTarget, workspaceTarget } from "./window-target";

const switchWorkspace = defineTool({
  name: "switch_workspace",
  description: "Show and focus a workspace.",
  profile: "no-exec",
  effect: "control",
  input: workspaceTarget,
  async run(choice, call) {
    const scope = await scopeOf(call);
    const state = await snapshot(scope.desktop, choice.workspace === NEXT_EMPTY);
    return switchTo(scope, state.workspaces, selectWorkspace(state, choice));
  },
});

const moveWindow = defineTool({
  name: "move_window_to_workspace",
  description: "Move a window (default: focused) to a workspace. Focus follows it.",
  profile: "no-exec",
  effect: "control",
  input: { ...workspaceTarget, ...windowTarget },
  async run(input, call) {
    const scope = await scopeOf(call);
    const state = await snapshot(scope.desktop);
    const window = selectWindow(scope.desktop, state.windows, input);
    return moveTo(scope, state, window, selectWorkspace(state, input, window.output));
  },
});

const setLayout = defineTool({
  name: "set_workspace_layout",
  description: "Set the focused workspace's layout.",
  profile: "no-exec",
  effect: "control",
  input: { mode: described(name, "scrolling, dwindle, master, stacking; sway: splith, splitv, tabbed, stacking") },
  async run({ mode }, call) {
    const scope = await scopeOf(call);
    const { compositor } = scope.desktop;
    const before = await focusedWorkspace(scope.desktop);
    let expected: string | undefined;
    return confirm(scope, {
      subject: `the layout of ${workspaceText(before)}`,
      before: before?.layout,
      read: async () => (await compositor.workspaces()).find(({ id }) => id === before?.id)?.layout,
      holds: (layout) => layout !== undefined && layout === expected,
      async act() {
        expected = await compositor.setLayout(mode.trim().toLowerCase());
      },
      timeoutMs: before?.layout === undefined ? 0 : undefined,
      describe: (layout) => layout ?? `not reported by this ${compositor.name}`,
      hint: "The request was accepted. list_windows shows how the windows lie.",
    });
  },
});

const toggleOverview = defineTool({
  name: "toggle_overview",
  description: "Toggle Umbriel's overview, or set it to state.",
  profile: "no-exec",
  effect: "control",
  input: { state: flag },
  async run({ state }, call) {
    const scope = await scopeOf(call);
    const { compositor } = scope.desktop;
    const before = await compositor.overviewOpen();
    const wanted = state ?? !before;
    return confirm(scope, {
      subject: "the overview",
      before,
      read: () => compositor.overviewOpen(),
      holds: (open) => open === wanted,
      act: () => compositor.setOverview(wanted),
      describe: (open) => (open ? "open" : "closed"),
      hint: "The screen may be locked. To try again, give state.",
    });
  },
});

export const workspaceTools: Tool[] = [switchWorkspace, moveWindow, setLayout, toggleOverview];
