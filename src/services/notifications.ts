import * as v from "valibot";
import type { Remote } from "../base/dbus";
import { type Result, verdict } from "../base/reply";
import { type Context, onBus } from "./service";

const URGENCIES = ["low", "normal", "critical"] as const;

export interface Notification {
  title: string;
  body?: string;
  urgency?: (typeof URGENCIES)[number];
  timeout_ms?: number;
}

const DAEMON = {
  name: "A notification daemon",
  package: { arch: "mako", debian: "mako-notifier", fedora: "mako" },
  bus: "session",
} as const;
const NOTIFICATIONS: Remote = {
  destination: "org.freedesktop.Notifications",
  path: "/org/freedesktop/Notifications",
  interface: "org.freedesktop.Notifications",
};

export function notificationCapabilities(context: Context): Promise<string[]> {
  const method = { ...NOTIFICATIONS, member: "GetCapabilities", signal: context.signal };
  return onBus(DAEMON, context, (bus) => bus.call(method, v.array(v.string())));
}

export async function notify(notification: Notification, context: Context): Promise<Result> {
  const { title, body = "", urgency = "normal", timeout_ms: timeout = -1 } = notification;
  const readsMarkup = body !== "" && (await notificationCapabilities(context)).includes("body-markup");
  const text = readsMarkup ? body.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;") : body;
  const hints = [["urgency", ["y", URGENCIES.indexOf(urgency)]]];
  const method = {
    ...NOTIFICATIONS,
    member: "Notify",
    signature: "susssasa{sv}i",
    body: ["umbriel-mcp", 0, "", title, text, [], hints, timeout],
    signal: context.signal,
  };
  const id = await onBus(DAEMON, context, (bus) => bus.call(method, v.number()));
  return verdict("confirmed", `the daemon holds it as notification ${id}. Do-not-disturb may keep it off the screen.`);
}
