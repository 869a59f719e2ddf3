import { Failure, messageOf } from "../base/failure";
import type { Reply } from "../base/reply";
import { Semaphore } from "../base/semaphore";
import type * as Config from "../config";
import type { Surroundings } from "../config/change";
import type { Plan } from "../config/edit";
import type { Desktop } from "../desktop/desktop";
import { userEnvironment } from "../desktop/environment";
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
  const binary = await usersUmbriel(call);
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

/** The config is the user's, also while a private desktop is in use. */
export async function usersUmbriel(call: Call): Promise<Config.UmbrielBinary> {
  const [{ UmbrielBinary }, desktop] = await Promise.all([import("../config"), usersDesktop(call)]);
  return new UmbrielBinary(desktop?.env ?? userEnvironment(), call.signal);
}

function usersDesktop(call: Call): Promise<Desktop | undefined> {
  return call.desktop("user").catch(() => undefined);
}

function surroundings(call: Call): Surroundings {
  return {
    signal: call.signal,
    permit: (risks) => requireProfile(call.options, "full", `this change (${risks})`),
    outputs: async () => (await usersDesktop(call))?.compositor.outputs(),
  };
}

function nothingWritten(error: unknown): never {
  const message = messageOf(error);
  throw new Failure(message.includes("Nothing was done") ? message : `Nothing was written. ${message}`);
}
