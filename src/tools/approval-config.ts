import { Failure, messageOf } from "../base/failure";
import type { Reply } from "../base/reply";
import { Semaphore } from "../base/semaphore";
import type * as Config from "../config";
import type { Surroundings } from "../config/change";
import type { Plan } from "../config/edit";
import { Approvals } from "./approval";
import { type Call, requireProfile } from "./tool";

export const configApprovals = new Approvals({
  tool: "apply_config_change",
  consent: { name: "apply", title: "Apply this change" },
  fields: { backup: { type: "boolean", title: "Back up the file first", default: true } },
  undone: "Nothing was written",
});

// Once the user allows the rest of the session, edits that arrive together each build on the one before.
const editing = new Semaphore();

type Planner = (config: typeof Config) => Plan;

/** Prepares and validates an edit, and writes it once the user agrees. */
export function withConfigApproval(call: Call, plan: Planner): Promise<Reply> {
  return editing.run(() => propose(call, plan));
}

async function propose(call: Call, plan: Planner): Promise<Reply> {
  const config = await import("../config");
  const binary = new config.UmbrielBinary(await call.environment(), call.signal);
  const change = await config.prepareChange(binary, plan(config), surroundings(call)).catch(nothingWritten);
  if ("text" in change) return change;
  return configApprovals.ask(
    {
      preview: config.previewOf(change, change.diff),
      previewForAgent: config.previewOf(change, change.maskedDiff),
      alwaysAsk: change.cautions.length > 0,
      proceed: ({ backup }, approved) => {
        const keepBackups = backup === false ? undefined : approved.options.keepBackups;
        return config.applyChange(change, keepBackups, surroundings(approved)).catch(nothingWritten);
      },
    },
    call,
  );
}

function surroundings(call: Call): Surroundings {
  return {
    signal: call.signal,
    permit: (risks) => requireProfile(call.options, "full", `this change (${risks})`),
    outputs: async () => {
      const desktop = await call.desktop().catch(() => undefined);
      if (!desktop?.isPrivate) return desktop?.compositor.outputs();
      throw new Failure("The config is the user's, so turning an output off needs their desktop. See use_desktop.");
    },
  };
}

function nothingWritten(error: unknown): never {
  const message = messageOf(error);
  throw new Failure(message.includes("Nothing was done") ? message : `Nothing was written. ${message}`);
}
