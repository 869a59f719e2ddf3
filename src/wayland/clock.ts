import { uptime } from "node:os";

// Near the compositor's own clock, which applications compare event times with.
const started = uptime() * 1000 - performance.now();

export function eventTime(): number {
  return Math.floor(started + performance.now()) >>> 0;
}
