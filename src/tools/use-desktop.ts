import * as v from "valibot";
import { verdict } from "../base/reply";
import { defineTool } from "./tool";

export const useDesktop = defineTool({
  name: "use_desktop",
  description:
    "Switch all tools to a private, invisible desktop, where the user is not disturbed, or back to the user's.",
  profile: "full",
  effect: "change",
  input: { desktop: v.picklist(["private", "user"]) },
  async run({ desktop: wanted }, call) {
    const before = await call.useDesktop(wanted);
    const now = await call.desktop().then(
      ({ compositor, env }) => `${compositor.name}, at ${env.XDG_RUNTIME_DIR}/${env.WAYLAND_DISPLAY}`,
      () => "none is running",
    );
    if (before === wanted) return verdict("unchanged", `already on the ${wanted} desktop (${now}).`);
    const note =
      wanted === "private"
        ? "Start programs with launch_app; they have the user's files."
        : "The private one keeps running.";
    return verdict(
      "confirmed",
      `${before} desktop -> ${wanted} desktop (${now}). Earlier window ids do not apply here. ${note}`,
    );
  },
});
