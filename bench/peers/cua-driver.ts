import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { npmPackages, OFFLINE } from "../../test/support/cache";
import { median } from "../support";

/** cua-driver on this desktop, with no network. `time` leaves out any transport, which favours it. */
export async function startCuaDriver(desktop) {
  const modules = await npmPackages("cua-driver", ["@trycua/cua-driver@0.37.0"]);
  const env = { ...desktop.env, CUA_DRIVER_RS_ENABLE_WAYLAND: "1", CUA_DRIVER_RS_TELEMETRY_ENABLED: "false" };
  const entry = join(modules, "@trycua/cua-driver/dist/index.js");
  const child = Bun.spawn([...OFFLINE, "node", join(import.meta.dir, "cua-driver.mjs"), entry], { env, stdin: "pipe" });
  const lines = createInterface({ input: Readable.fromWeb(child.stdout) })[Symbol.asyncIterator]();
  return {
    pid: child.pid,
    async time(tool, input, { runs = 30, before = (_run) => {} } = {}) {
      const times = [];
      for (let run = 0; run < runs + 2; run++) {
        await before(run);
        child.stdin.write(`${JSON.stringify([tool, input])}\n`);
        const { ms, error } = JSON.parse((await lines.next()).value);
        if (error) throw new Error(`cua-driver's ${tool} failed: ${error}`);
        times.push(ms);
      }
      return { name: "cua-driver", value: median(times.slice(2)) };
    },
    [Symbol.dispose]: () => child.kill(),
  };
}
