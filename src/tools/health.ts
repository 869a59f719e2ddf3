import type { Desktop } from "../desktop/desktop";
import { findingsText } from "../health/finding";
import { defineTool, type Tool } from "./tool";

export const healthTools: Tool[] = [
  defineTool({
    name: "health_check",
    description: "What works on this machine and how to fix the rest, config errors, and which services exist.",
    profile: "read-only",
    effect: "read",
    input: {},
    async run(_, call) {
      const { readiness } = await import("../health/checks");
      const { configFindings, serviceFindings } = await import("../health/surroundings");
      const desktop = (): Promise<Desktop> => call.desktop();
      const findings = await Promise.all([
        readiness(desktop),
        configFindings(desktop, call.signal),
        call.environment().then(serviceFindings),
      ]);
      return findingsText(findings.flat());
    },
  }),
];
