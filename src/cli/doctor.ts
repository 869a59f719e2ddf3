import { messageOf } from "../base/failure";
import { onShutdown } from "../base/shutdown";
import { Session } from "../desktop/session";
import { readiness } from "../health/checks";
import { type Finding, findingsText, isReady } from "../health/finding";
import { availableText, latestRelease, releasesAddress } from "./release/latest";
import { VERSION, versionLine } from "./terminal";

const RELEASE_STALL_MS = 5000;

export async function doctor(asJson: boolean): Promise<number> {
  const session = new Session("user");
  onShutdown(() => session[Symbol.asyncDispose]());
  const [checks, release] = await Promise.all([readiness(() => session.desktop()), releaseFinding()]);
  const findings = [...checks, release];
  const ready = isReady(findings);
  console.log(asJson ? JSON.stringify({ version: VERSION, ready, findings }, null, 2) : findingsText(findings));
  return ready ? 0 : 1;
}

async function releaseFinding(): Promise<Finding> {
  const note = (detail: string): Finding => ({ name: "release", status: "note", detail });
  const address = releasesAddress();
  if (!address) return note(`${versionLine()} was built with no release address, so it cannot look for updates.`);
  try {
    const release = await latestRelease(address, RELEASE_STALL_MS);
    if (release.order > 0) return note(availableText(release));
    return { name: "release", status: "ok", detail: `${versionLine()} is up to date.` };
  } catch (error) {
    return note(`Could not look for a newer one. ${messageOf(error)}`);
  }
}
