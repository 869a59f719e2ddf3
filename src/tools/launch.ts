import * as v from "valibot";
import { launch } from "../desktop/launching";
import { withLaunchApproval } from "./approval-launch";
import { described, integer, name } from "./schemas";
import { defineTool, type Tool } from "./tool";

export const launchTools: Tool[] = [
  defineTool({
    name: "launch_app",
    description: "Run a shell command on the desktop, wait for its window and return its id.",
    profile: "full",
    effect: "control",
    destructive: true,
    input: { command: name, timeout_ms: v.optional(described(integer(0, 30_000), "Default 10000")) },
    run: ({ command, timeout_ms: timeoutMs = 10_000 }, asking) =>
      withLaunchApproval(asking, command, async (call) => {
        const desktop = await call.desktop();
        const elsewhere = desktop.isPrivate ? await call.desktop("user").catch(() => undefined) : undefined;
        return launch(desktop, { command, timeoutMs, signal: call.signal, elsewhere });
      }),
  }),
];
