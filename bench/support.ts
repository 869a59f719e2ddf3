import { readFileSync } from "node:fs";

// A suite is a file in this folder whose default export takes a `Report`. `scripts/bench [suite...]` runs them.

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** The median milliseconds of `work(run)`, after `warmUps` runs. `before(run)` prepares each run and is not timed. */
export async function measure(work, { runs = 30, warmUps = 2, before = (_run) => {} } = {}) {
  const times = [];
  for (let run = 0; run < warmUps + runs; run++) {
    await before(run);
    const start = performance.now();
    await work(run);
    times.push(performance.now() - start);
  }
  return median(times.slice(warmUps));
}

export function residentMegabytes(pid) {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

/** The processor time that a process and its threads have used. */
export function cpuMilliseconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

function figure(value, unit) {
  return `${value >= 100 ? Math.round(value).toLocaleString("en") : Number(value.toPrecision(3))} ${unit}`.trim();
}

/** Prints rows of a Markdown table, and counts missed targets. */
export class Report {
  missed = 0;

  /**
   * One figure, in ms unless `unit` says otherwise. `peer` is `{ name, value }`, measured in the same run.
   * A target is one of `atMost`, `atLeast` (of the value) and `timesBetter` (the peer's value over ours).
   */
  row(work, value, { unit = "ms", peer, atMost, atLeast, timesBetter } = {}) {
    const ratio = peer && peer.value / value;
    const [target, met] =
      (atMost !== undefined && [`at most ${figure(atMost, unit)}`, value <= atMost]) ||
      (atLeast !== undefined && [`at least ${figure(atLeast, unit)}`, value >= atLeast]) ||
      (timesBetter !== undefined && [`${figure(timesBetter, "")}x`, ratio >= timesBetter]) ||
      [];
    if (target && !met) this.missed++;
    const cells = [
      work,
      figure(value, unit),
      peer ? `${peer.name}: ${figure(peer.value, unit)}` : "",
      peer ? `${figure(ratio, "")}x` : "",
      target ? `${target}: ${met ? "met" : "**missed**"}` : "",
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}
