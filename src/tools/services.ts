import * as v from "valibot";
import { Failure } from "../base/failure";
import { shellCommand } from "../base/program";
import { type Reply, type Result, verdict } from "../base/reply";
import { Semaphore } from "../base/semaphore";
import { requireDangerous } from "../base/settings";
import { applyChanges, type Change } from "../services/change";
import type { PackageRequest } from "../services/maintenance";
import type { Context } from "../services/service";
import { withLaunchApproval } from "./approval-launch";
import { described, flag, integer, name } from "./schemas";
import { type Call, defineTool, requireProfile, type Tool } from "./tool";

const optionalName = v.optional(name);
const names = v.optional(
  v.pipe(
    v.array(name),
    v.check((list) => list.length <= 200, "must have at most 200 items"),
  ),
);

async function contextOf(call: Call): Promise<Context> {
  return { env: await call.environment(), signal: call.signal };
}

/** For what belongs to the machine or to the user's own files, which work on a private desktop must not disturb. */
async function machineContext(call: Call): Promise<Context> {
  const desktop = await call.desktop().catch(() => undefined);
  if (!desktop?.isPrivate) return desktop ? { env: desktop.env, signal: call.signal } : contextOf(call);
  throw new Failure(
    "Refused: this would change the user's own session or machine, not the private desktop. Nothing was done. " +
      "If that is wanted, switch to the user's desktop first.",
  );
}

/** A tool's `run` that makes the planned changes. Its calls take turns, since two at once could flip a toggle twice. */
function setter<Input>(
  plan: (input: Input, context: Context) => Promise<Change | Change[]>,
  findContext = machineContext,
): (input: Input, call: Call) => Promise<Result> {
  const turns = new Semaphore();
  return (input, call) =>
    turns.run(async () => applyChanges([await plan(input, await findContext(call))].flat(), call.signal));
}

async function managePackages(request: PackageRequest, call: Call): Promise<Reply> {
  const { jobFor, jobVerdict, plannedCommands, startJob } = await import("../services/maintenance");
  const context = await machineContext(call);
  const underWay = jobFor(request);
  if (underWay) return jobVerdict(underWay, request, context);
  const commands = await plannedCommands(request, context);
  if (commands.length === 0) {
    return verdict("unchanged", `${request.action === "install" ? "all" : "none"} of these packages are installed.`);
  }
  return withLaunchApproval(call, commands.map(shellCommand).join(" && "), async (now) => {
    const [approved, desktop] = [await machineContext(now), await now.desktop()];
    now.signal.throwIfAborted();
    return jobVerdict(jobFor(request) ?? (await startJob(request, commands, desktop)), request, approved);
  });
}

/** In turns, since a second refresh within a second would overwrite the first one's backup of the user's file. */
const refreshConfig = setter(async (files: string[], context) =>
  (await import("../services/maintenance")).refreshChanges(files, context),
);

export const serviceTools: Tool[] = [
  defineTool({
    name: "desktop_status",
    description:
      "Machine and session state. Default: a short summary. Named sections come in full, with the names that setters take.",
    profile: "read-only",
    effect: "read",
    input: {
      sections: v.optional(
        v.array(
          v.picklist([
            "system",
            "power",
            "audio",
            "network",
            "bluetooth",
            "brightness",
            "media",
            "appearance",
            "updates",
          ]),
        ),
      ),
    },
    run: async ({ sections = [] }, call) =>
      (await import("../services/status")).desktopStatus(sections, await contextOf(call)),
  }),
  defineTool({
    name: "set_appearance",
    description: "Set Noctalia's or Omarchy's look and toggles. theme and font: as desktop_status lists them.",
    profile: "no-exec",
    effect: "change",
    input: {
      theme: optionalName,
      dark_mode: flag,
      wallpaper: v.optional(described(name, "Image path")),
      font: optionalName,
      night_light: flag,
      bar: flag,
      do_not_disturb: flag,
      stay_awake: flag,
    },
    run: setter(async (input, context) => (await import("../services/appearance")).appearanceChanges(input, context)),
  }),
  defineTool({
    name: "set_audio",
    description: "Set volume (percent) and mute of the default output or input. device makes that one the default.",
    profile: "no-exec",
    effect: "change",
    input: {
      target: v.optional(v.picklist(["output", "input"])),
      device: optionalName,
      volume: v.optional(integer(0, 150)),
      muted: flag,
      allow_over_100: flag,
    },
    run: setter(async (input, context) => (await import("../services/audio")).audioChanges(input, context)),
  }),
  defineTool({
    name: "set_network",
    description: "Switch Wi-Fi on or off, or act on a network. May cut your own connection.",
    profile: "no-exec",
    effect: "change",
    destructive: true,
    input: {
      wifi: flag,
      action: v.optional(v.picklist(["scan", "connect", "disconnect", "forget"])),
      ssid: optionalName,
      password: optionalName,
      hidden: flag,
    },
    run: setter(async (input, context) => (await import("../services/wifi")).wifiChanges(input, context)),
  }),
  defineTool({
    name: "set_bluetooth",
    description: "Switch Bluetooth on or off, scan, or act on a device (address or name).",
    profile: "no-exec",
    effect: "change",
    destructive: true,
    input: {
      powered: flag,
      action: v.optional(v.picklist(["scan", "pair", "connect", "disconnect", "forget"])),
      device: optionalName,
      scan_seconds: v.optional(integer(1, 30)),
    },
    run: setter(async (input, context) => (await import("../services/bluetooth")).bluetoothChanges(input, context)),
  }),
  defineTool({
    name: "set_brightness",
    description: "Set the display's backlight.",
    profile: "no-exec",
    effect: "change",
    input: { percent: integer(1, 100), device: optionalName },
    run: setter(async ({ percent, device }, context) =>
      (await import("../services/brightness")).brightnessChange(percent, device, context),
    ),
  }),
  defineTool({
    name: "control_media",
    description: "Control a media player (default: the one playing).",
    profile: "no-exec",
    effect: "change",
    input: { action: v.picklist(["play", "pause", "stop", "next", "previous"]), player: optionalName },
    run: setter(
      async ({ action, player }, context) => (await import("../services/media")).mediaChange(action, player, context),
      contextOf,
    ),
  }),
  defineTool({
    name: "notify",
    description: "Show a desktop notification, in plain text.",
    profile: "no-exec",
    effect: "change",
    input: {
      title: name,
      body: v.optional(
        v.pipe(
          v.string(),
          v.check(
            (text) => text.length <= 16_384 && !text.includes("\0"),
            "must be at most 16384 characters long, without NUL",
          ),
        ),
      ),
      urgency: v.optional(v.picklist(["low", "normal", "critical"])),
      timeout_ms: v.optional(integer(0, 3_600_000)),
    },
    run: async (input, call) => (await import("../services/notifications")).notify(input, await contextOf(call)),
  }),
  defineTool({
    name: "power_action",
    description:
      "Lock the screen (only the user can unlock it) or set the power profile. The other actions need the user's enable_dangerous.",
    profile: "no-exec",
    effect: "change",
    destructive: true,
    input: {
      action: v.picklist(["lock", "power_profile", "suspend", "logout", "reboot", "shutdown"]),
      profile: v.optional(v.picklist(["power-saver", "balanced", "performance"])),
    },
    async run({ action, profile }, call) {
      if ((action === "power_profile") !== (profile !== undefined)) {
        throw new Failure('Nothing was done: action "power_profile" takes a profile, and no other does.');
      }
      const { lockChange, profileChange, scheduleEnding } = await import("../services/power");
      if (action !== "lock" && action !== "power_profile") {
        requireProfile(call.options, "full", action);
        await requireDangerous(action);
        return scheduleEnding(action, await machineContext(call));
      }
      const context = await machineContext(call);
      const locked = (): Promise<boolean | undefined> =>
        call
          .desktop()
          .then(({ compositor }) => compositor.locked())
          .catch(() => undefined);
      return applyChanges(
        [await (profile ? profileChange(profile, context) : lockChange(locked, context))],
        call.signal,
      );
    },
  }),
  defineTool({
    name: "manage_system",
    description:
      "Install, remove or update packages in a terminal where the user types their password, or reset Omarchy config files. Needs the user's enable_dangerous.",
    profile: "full",
    effect: "change",
    destructive: true,
    input: {
      action: v.picklist(["install", "remove", "update", "refresh_config"]),
      packages: names,
      files: v.optional(described(names.wrapped, "Relative to ~/.config")),
      wait_seconds: v.optional(integer(0, 600)),
    },
    async run({ action, files, ...request }, call) {
      await requireDangerous("manage_system");
      if (action === "refresh_config" ? request.packages : files) {
        throw new Failure("Nothing was done: refresh_config takes files, and the other actions take packages.");
      }
      if (action !== "refresh_config") return managePackages({ action, ...request }, call);
      return refreshConfig(files ?? [], call);
    },
  }),
];
