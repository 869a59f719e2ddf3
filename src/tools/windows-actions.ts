import * as v from "valibot";
import { quoted } from "../base/failure";
import { runAction } from "../desktop/windows/acting";
import { includesText } from "../desktop/windows/targets";
import { withLaunchApproval } from "./approval-launch";
import { name } from "./schemas";
import { defineTool, requireProfile, type Tool } from "./tool";
import { scopeOf } from "./window-target";

const run = defineTool({
  name: "run_action",
  description: "Run one compositor action from list_actions and report what changed. Prefer a dedicated tool.",
  profile: "no-exec",
  effect: "control",
  destructive: true,
  input: { action: name },
  async run(input, call) {
    const scope = await scopeOf(call);
    const action = await scope.desktop.compositor.parseAction(input.action);
    if (action.effect !== "runs-program") return runAction(scope, action);
    requireProfile(call.options, "full", `${quoted(action.text)}, which is not known to start no program,`);
    return withLaunchApproval(call, action.text, ({ signal }) => runAction({ ...scope, signal }, action));
  },
});

const list = defineTool({
  name: "list_actions",
  description: "List the actions that run_action takes.",
  profile: "read-only",
  effect: "read",
  input: { filter: v.optional(v.string()) },
  async run({ filter = "" }, call) {
    const all = await (await call.desktop()).compositor.listActions();
    const found = all.filter((action) => Object.values(action).some((text) => includesText(text, filter.trim())));
    const groups = [...Map.groupBy(found, ({ group }) => group)].flatMap(([group, actions]) => [
      group,
      ...actions.map(({ usage, description }) => `  ${usage}  ${description}`.trimEnd()),
    ]);
    return [`${found.length} of ${all.length} actions`, ...groups].filter(Boolean).join("\n");
  },
});

export const actionTools: Tool[] = [run, list];
