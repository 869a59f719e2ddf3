import * as v from "valibot";
import { type Bus, BusFailure, type Remote } from "../base/dbus";
import { Failure, messageOf, quoted } from "../base/failure";
import { type Result, verdict } from "../base/reply";
import { onShutdown } from "../base/shutdown";
import { findShell } from "./appearance";
import type { Change } from "./change";
import { LOGIN_MANAGER, onLogind, seatedSession } from "./logind";
import { notify } from "./notifications";
import { Absent, type Context, onBus, pick } from "./service";
import type { Setting } from "./shell";

export type Ending = "suspend" | "logout" | "reboot" | "shutdown";

const UPOWER = { name: "UPower", package: "upower", bus: "system" } as const;
const PROFILES = { name: "power-profiles-daemon", package: "power-profiles-daemon", bus: "system" } as const;
const BATTERY: Remote = {
  destination: "org.freedesktop.UPower",
  path: "/org/freedesktop/UPower/devices/DisplayDevice",
  interface: "org.freedesktop.UPower.Device",
};
const BATTERY_STATES = ["unknown", "charging", "discharging", "empty", "full", "not charging", "not discharging"];
const LOGIND_METHODS = { suspend: "Suspend", reboot: "Reboot", shutdown: "PowerOff" };
/** Time for the reply to reach the client. */
const GRACE_MS = 1000;
/** Of waking time, since the clock stands still in suspend: a retry that arrives after waking is within it too. */
const REPEAT_MS = 60_000;

const batteryState = v.object({
  IsPresent: v.boolean(),
  Percentage: v.number(),
  State: v.number(),
  TimeToEmpty: v.number(),
  TimeToFull: v.number(),
});
const profileState = v.object({ ActiveProfile: v.string(), Profiles: v.array(v.object({ Profile: v.string() })) });

export async function batteryStatus(context: Context): Promise<unknown> {
  const battery = await onBus(UPOWER, context, (bus) =>
    bus.getAll({ ...BATTERY, signal: context.signal }, batteryState),
  );
  if (!battery.IsPresent) throw new Absent("This machine has no battery");
  const minutes = (seconds: number): number | undefined => Math.round(seconds / 60) || undefined;
  return {
    percent: Math.round(battery.Percentage),
    state: BATTERY_STATES[battery.State],
    minutes_to_empty: minutes(battery.TimeToEmpty),
    minutes_to_full: minutes(battery.TimeToFull),
  };
}

/** The daemon goes by one of two names, depending on the distribution. */
function onProfiles<T>(context: Context, work: (bus: Bus, daemon: Remote) => Promise<T>): Promise<T> {
  const named = (name: string): Remote => ({
    destination: name,
    path: `/${name.replaceAll(".", "/")}`,
    interface: name,
  });
  return onBus(PROFILES, context, (bus) =>
    work(bus, named("org.freedesktop.UPower.PowerProfiles")).catch((error) => {
      if (error instanceof BusFailure && error.absent) return work(bus, named("net.hadess.PowerProfiles"));
      throw error;
    }),
  );
}

export async function profileStatus(context: Context): Promise<{ active: string; available: string[] }> {
  const { ActiveProfile, Profiles } = await onProfiles(context, (bus, daemon) => bus.getAll(daemon, profileState));
  return { active: ActiveProfile, available: Profiles.map(({ Profile }) => Profile) };
}

export async function profileChange(wanted: string, context: Context): Promise<Change<string>> {
  pick("power profile", wanted, (await profileStatus(context)).available, (name) => [name]);
  return {
    label: "power profile",
    wanted,
    read: async () => (await profileStatus(context)).active,
    write: () => onProfiles(context, (bus, daemon) => bus.set(daemon, "ActiveProfile", ["s", wanted])),
  };
}

/** The compositor's word on whether it is locked, where it has one, outranks a shell's or logind's. */
export async function lockChange(
  compositorLocked: () => Promise<boolean | undefined>,
  context: Context,
): Promise<Change<boolean>> {
  const lock = (await findShell(context))?.lock ?? (await logindLock(context));
  return {
    label: "locked",
    wanted: true,
    hint: "Treat the screen as unlocked: no locker, such as swayidle or hypridle, may be listening.",
    read: async () => (await compositorLocked()) ?? lock.read(),
    write: () => lock.write(true),
  };
}

async function logindLock(context: Context): Promise<Setting<boolean>> {
  const session = await seatedSession(context);
  const method = { ...LOGIN_MANAGER, member: "LockSession", signature: "s", body: [session.id] };
  return {
    read: () => onLogind(context, (bus) => bus.get(session, "LockedHint", v.boolean())),
    write: () => onLogind(context, (bus) => bus.call(method)),
  };
}

let scheduled: Ending | undefined;
const acceptedAt = new Map<Ending, number>();

/** Checks now and acts after the reply, which could not be sent afterwards. */
export async function scheduleEnding(action: Ending, { env, signal }: Context): Promise<Result> {
  const lasting = { env, signal: new AbortController().signal };
  const act = await prepareEnding(action, lasting);
  signal.throwIfAborted();
  if (scheduled) throw new Failure(`Nothing more was done: ${scheduled} is about to happen.`);
  if (performance.now() - (acceptedAt.get(action) ?? -Infinity) < REPEAT_MS) {
    throw new Failure(`Nothing more was done: ${action} was accepted less than a minute ago. Do not call again.`);
  }
  scheduled = action;
  acceptedAt.set(action, performance.now());
  const run = async (): Promise<void> => {
    clearTimeout(timer);
    stopWaiting();
    scheduled = undefined;
    await act().catch(async (error) => {
      acceptedAt.delete(action);
      const failure = { title: `${action} failed`, body: messageOf(error) };
      console.error(`${failure.title}: ${failure.body}`);
      await Promise.allSettled([notify(failure, lasting)]);
    });
  };
  const timer = setTimeout(run, GRACE_MS);
  const stopWaiting = onShutdown(run);
  return verdict(
    "not_confirmed",
    `${action} was accepted and starts just after this reply, too late to be read back. This is not a failure: do not call again. If it does fail, the user is notified.`,
  );
}

async function prepareEnding(action: Ending, context: Context): Promise<() => Promise<unknown>> {
  const ask = (member: string, signature?: string, ...body: unknown[]): Promise<unknown> =>
    onLogind(context, (bus) => bus.call({ ...LOGIN_MANAGER, member, signature, body, timeoutMs: 25_000 }));
  if (action !== "logout") {
    const answer = String(await ask(`Can${LOGIND_METHODS[action]}`));
    const why =
      answer === "challenge" ? "needs an administrator's password" : `is not possible now (${quoted(answer)})`;
    if (answer !== "yes")
      throw new Failure(`Nothing was done: logind says that ${action} ${why}. Ask the user to do it.`);
  }
  if (action !== "suspend") {
    const shell = await findShell(context);
    if (shell) return () => shell.end(action);
  }
  if (action !== "logout") return () => ask(LOGIND_METHODS[action], "b", false);
  const { id } = await seatedSession(context);
  return () => ask("TerminateSession", "s", id);
}
