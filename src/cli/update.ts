import {
  closeSync,
  fchmodSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Failure, messageOf, quoted } from "../base/failure";
import { isRunning } from "../base/processes";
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
const STAGING_PREFIX = `.${PROGRAM}.update-`;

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
    await swap(target, await fetchArchive(release), release);
  } catch (error) {
    throw new Failure(`${messageOf(error)} Nothing was changed.`);
  }
  return print(`Updated ${target} to ${release.version}. Restart your agent to use it.`);
}

async function fetchArchive({ url, sha256 }: Release): Promise<Bun.Archive> {
  const archive = await download(url, { maxBytes: MAX_ARCHIVE_BYTES, stallMs: STALL_MS, progress: progressMeter() });
  if (Bun.SHA256.hash(archive, "hex") !== sha256) throw new Failure("The download does not match its signed checksum.");
  console.log("Its checksum is good.");
  return new Bun.Archive(archive);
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
async function swap(target: string, archive: Bun.Archive, { name, version }: Release): Promise<void> {
  const staging = stagingFolder(dirname(target));
  const member = `${name}/${PROGRAM}`;
  const candidate = join(staging, member);
  await archive.extract(staging, { glob: member });
  if (!lstatSync(candidate, { throwIfNoEntry: false })?.isFile())
    throw new Failure(`The archive does not hold ${member}.`);
  const descriptor = openSync(candidate, "r");
  fchmodSync(descriptor, statSync(target).mode & 0o777);
  fsyncSync(descriptor);
  closeSync(descriptor);
  const reported = await reportedVersion(candidate);
  if (reported !== versionLine(version)) {
    throw new Failure(`The new executable calls itself ${quoted(reported)}, not ${versionLine(version)}.`);
  }
  renameSync(candidate, target);
}

/** Beside the executable, and removed at exit. Those of updates that were killed outright are removed now. */
function stagingFolder(parent: string): string {
  const remove = (name: string): void => rmSync(join(parent, name), { recursive: true, force: true });
  const own = STAGING_PREFIX + process.pid;
  for (const name of readdirSync(parent).filter((entry) => entry.startsWith(STAGING_PREFIX))) {
    if (name === own || !isRunning(Number(name.slice(STAGING_PREFIX.length)))) remove(name);
  }
  shutDownOnSignals();
  onShutdown(() => remove(own));
  mkdirSync(join(parent, own), 0o700);
  return join(parent, own);
}

async function reportedVersion(executable: string): Promise<string> {
  try {
    const { exitCode, stdout, stderr } = await runProgram([executable, "--version"], { timeoutMs: STALL_MS });
    if (exitCode !== 0) throw new Error(`it ended with ${exitCode}, saying ${quoted(stderr.trim())}`);
    return stdout.trim();
  } catch (error) {
    throw new Failure(`The new executable does not run here: ${messageOf(error)}.`);
  }
}
