import * as v from "valibot";
import type { Bus, Remote } from "../base/dbus";
import { Absent, type Context, onBus } from "./service";

const LOGIND = { name: "logind", package: "systemd", bus: "system" } as const;
const destination = "org.freedesktop.login1";

export const LOGIN_MANAGER: Remote = {
  destination,
  path: "/org/freedesktop/login1",
  interface: `${destination}.Manager`,
};

export interface LoginSession extends Remote {
  id: string;
}

const sessionList = v.array(v.tuple([v.string(), v.number(), v.string(), v.string(), v.string()]));
const sessionState = v.object({ Type: v.string(), Active: v.boolean() });

export function onLogind<T>(context: Context, work: (bus: Bus) => Promise<T>): Promise<T> {
  return onBus(LOGIND, context, work);
}

/** The user's session at the screen. The one we run in may be an SSH login, or none at all. */
export function seatedSession(context: Context): Promise<LoginSession> {
  return onLogind(context, async (bus) => {
    const all = await bus.call({ ...LOGIN_MANAGER, member: "ListSessions" }, sessionList);
    const seated = all.filter(([, uid, , seat]) => uid === process.getuid?.() && seat !== "");
    const ranked = await Promise.all(
      seated.map(async ([id, , , , path]) => {
        const session = { destination, path, interface: `${destination}.Session` };
        const { Type, Active } = await bus.getAll(session, sessionState);
        return { ...session, id, rank: 2 * Number(Type === "wayland") + Number(Active) };
      }),
    );
    const [best] = ranked.sort((a, b) => b.rank - a.rank);
    if (!best) throw new Absent("This user is not logged in at the machine's screen");
    return best;
  });
}

export function holdsIdleInhibitor(who: string, context: Context): Promise<boolean> {
  const inhibitors = v.array(v.tuple([v.string(), v.string()]));
  return onLogind(context, async (bus) => {
    const held = await bus.call({ ...LOGIN_MANAGER, member: "ListInhibitors" }, inhibitors);
    return held.some(([what, holder]) => holder === who && what.split(":").includes("idle"));
  });
}
