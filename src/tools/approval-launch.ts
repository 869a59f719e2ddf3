import type { Reply } from "../base/reply";
import { Approvals } from "./approval";
import { flag, name } from "./schemas";
import { type Call, defineTool } from "./tool";

const launches = new Approvals({
  tool: "confirm_launch",
  consent: { name: "start", title: "Start this program" },
  fields: {},
  undone: "Nothing was started",
});

/** Starts at once, or with `--confirm-launch` once the user agrees. `start` may run in a later call: use the one given. */
export function withLaunchApproval(call: Call, command: string, start: (call: Call) => Promise<Reply>): Promise<Reply> {
  if (!call.options.confirmLaunch) return start(call);
  return launches.ask({ preview: `Run this command:\n${command}`, proceed: (_, approved) => start(approved) }, call);
}

export const confirmLaunch = defineTool({
  name: "confirm_launch",
  description: "Start a held program, only after the user approved it.",
  profile: "full",
  effect: "control",
  destructive: true,
  meta: { "anthropic/requiresUserInteraction": true },
  input: { confirmation: name, allow_rest_of_session: flag },
  run: ({ confirmation }, call) => launches.redeem(confirmation, {}, call),
});
