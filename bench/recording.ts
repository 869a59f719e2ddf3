import { connect } from "../test/support/client";
import { startDesktop } from "../test/support/desktop";
import { measure, median } from "./support";

export default async function recording(report) {
  for (const [name, output] of Object.entries({
    "1080p": { width: 1920, height: 1080 },
    "4K": { width: 3840, height: 2160 },
  })) {
    await using desktop = await startDesktop({ outputs: [output] });
    await using client = await connect(desktop.env);
    const once = (tool) => measure(() => client.ok(tool), { runs: 1, warmUps: 0 });
    const [starts, stops] = [[], []];
    for (let run = 0; run < 5; run++) {
      starts.push(await once("start_recording"));
      await Bun.sleep(1000);
      stops.push(await once("stop_recording"));
    }
    report.row(`start_recording, ${name}, until the encoder runs`, median(starts));
    report.row(`stop_recording, ${name}, until the file is checked`, median(stops));
  }
}
