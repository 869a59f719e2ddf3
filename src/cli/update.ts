import { chmodSync, existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure, messageOf, quoted } from "../base/failure";
import { runProgram, shellCommand } from "../base/program";
import { onShutdown, shutDownOnSignals } from "../base/shutdown";
import { mayWrite } from "../config/files";
import { executablePath, PROGRAM, thisManager } from "./installation";
import { download } from "./release/download";
import { availableText, latestRelease, type Release, releasesAddress } from "./release/latest";
import { print, VERSION, versionLine } from "./terminal";

const STALL_MS = 30_000;
const MAX_ARCHIVE_BYTES = 256_000_000;
const ERASE_LAST_LINE = "\x1b[1A\x1b[K";
const CANDIDATE_PREFIX = `.${PROGRAM}.update-`;

export async function update(checkOnly: boolean): Promise<number> {
  const manager = thisManager();
  if (manager && !checkOnly)
    throw new Failure(`This copy belongs to ${manager.name}. Update it with: ${manager.update}`);
  const address = releasesAddress();
  if (!address) {
    throw new Failure(
      "This build has no release address. Set UMBRIEL_MCP_RELEASES to one, or build again from source.",
    );
  }
  const release = await latestRelease(address, STALL_MS);
  if (release.order === 0) return print(`${versionLine()} is up to date.`);
  if (release.order < 0) {
    const older = `The latest release, ${release.version}, is older than this copy, ${VERSION}.`;
    if (checkOnly) return print(older);
    throw new Failure(`${older} Nothing was changed.`);
  }
  if (checkOnly) return print(availableText(release));

  const target = executablePath();
  if (!mayWrite(dirname(target))) {
    const keep = process.env.UMBRIEL_MCP_RELEASES ? "--preserve-env=UMBRIEL_MCP_RELEASES " : "";
    throw new Failure(`You cannot write to ${dirname(target)}. Run: sudo ${keep}${shellCommand([target])} update`);
  }
  console.log(`Updating ${VERSION} to ${release.version}. Its signature is good.`);
  try {
    await swap(target, await fetchExecutable(release), release.version);
  } catch (error) {
    throw new Failure(`${messageOf(error)} Nothing was changed.`);
  }
  return print(`Updated ${target} to ${release.version}. Restart your agent to use it.`);
}

async function fetchExecutable({ url, sha256, name }: Release): Promise<Uint8Array> {
  const archive = await download(url, { maxBytes: MAX_ARCHIVE_BYTES, stallMs: STALL_MS, progress: progressMeter() });
  if (Bun.SHA256.hash(archive, "hex") !== sha256) throw new Failure("The download does not match its signed checksum.");
  console.log("Its checksum is good.");
  const path = `${name}/${PROGRAM}`;
  const executable = (await new Bun.Archive(archive).files(path)).get(path);
  if (!executable) throw new Failure(`The archive does not hold ${path}.`);
  return executable.bytes();
}

/** Redraws one line on a terminal, and writes a line for each quarter elsewhere. */
function progressMeter(): (received: number, total: number | undefined) => void {
  const { isTTY } = process.stdout;
  const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;
  let shown = -1;
  return (received, total) => {
    const percent = total ? Math.floor((100 * received) / total) : Math.floor(received / 1e6);
    const step = isTTY ? percent : Math.floor(percent / 25);
    if (step === shown) return;
    const line = `Downloading: ${total ? `${percent}% of ${megabytes(total)}` : megabytes(received)}`;
    console.log(isTTY && shown >= 0 ? ERASE_LAST_LINE + line : line);
    shown = step;
  };
}

/** The rename is the only step that touches `target`, so it is whole whenever this stops. */
async function swap(target: string, executable: Uint8Array, version: string): Promise<void> {
  const folder = dirname(target);
  removeAbandonedCandidates(folder);
  const candidate = join(folder, CANDIDATE_PREFIX + process.pid);
  shutDownOnSignals();
  onShutdown(() => rmSync(candidate, { force: true }));
  writeFileSync(candidate, executable, { flag: "wx", mode: 0o700, flush: true });
  chmodSync(candidate, statSync(target).mode & 0o777);
  const { exitCode, stdout, stderr } = await runProgram([candidate, "--version"], { timeoutMs: 30_000 }).catch(
    (error) => {
      throw new Failure(`The new executable does not run here: ${messageOf(error)}.`);
    },
  );
  if (exitCode !== 0)
    throw new Failure(`The new executable does not run here: it ended with ${exitCode}, ${quoted(stderr)}.`);
  if (stdout.trim() !== versionLine(version)) {
    throw new Failure(`The new executable calls itself ${quoted(stdout.trim())}, not ${versionLine(version)}.`);
  }
  renameSync(candidate, target);
}

/** Left by an update that was killed outright. */
function removeAbandonedCandidates(folder: string): void {
  for (const name of readdirSync(folder).filter((entry) => entry.startsWith(CANDIDATE_PREFIX))) {
    const pid = Number(name.slice(CANDIDATE_PREFIX.length));
    if (pid === process.pid || !existsSync(`/proc/${pid}`)) rmSync(join(folder, name), { force: true });
  }
}
