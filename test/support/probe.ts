import { join } from "node:path";
import { openWindow, textOf, uniqueName } from "./programs";
import { until } from "./until";

/** The window as it is once its box has stopped changing. */
export async function settledWindow(client, id) {
  let last;
  let same = 0;
  return until(async () => {
    const now = (await client.json("list_windows")).find((window) => window.id === id);
    same = Bun.deepEquals(now, last) ? same + 1 : 0;
    last = now;
    return same >= 6 && now;
  });
}

/** Opens test/programs/probe.py. `events(type)` gives what it has received. */
export async function openProbe(desktop, client, kind = "canvas") {
  const appId = uniqueName("probe");
  const log = join(desktop.home, appId);
  const argv = ["/usr/bin/python3", join(import.meta.dir, "../programs/probe.py"), appId, log, kind];
  const { id } = await openWindow(desktop, client, argv, (window) => window.app_id === appId);
  const events = (...types) =>
    textOf(log)
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((event) => types.includes(event.type));
  return {
    ...(await settledWindow(client, id)),
    events,
    received: () =>
      events("text")
        .map(({ text }) => text)
        .join(""),
    /** The codes of the keys that are down, as far as it knows. */
    keysDown: () =>
      [...new Map(events("press", "release").map(({ code, type }) => [code, type]))].filter(
        ([, type]) => type === "press",
      ),
    process: () => Number(Bun.spawnSync(["pgrep", "-f", `probe.py ${appId} ${log}`]).stdout),
    [Symbol.asyncDispose]: () => client.ok("close_window", { window_id: id }),
  };
}
