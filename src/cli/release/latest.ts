import publicKey from "../../../release/minisign.pub" with { type: "text" };
import { releases } from "../../../release/publisher.json";
import { Failure, quoted } from "../../base/failure";
import { PROGRAM, thisManager } from "../installation";
import { VERSION, versionLine } from "../terminal";
import { download } from "./download";
import { verifySignature } from "./minisign";

export interface Release {
  version: string;
  /** Positive when it is newer than this build, and negative when it is older. */
  order: number;
  /** The archive for this processor, without `.tar.gz`. It holds a folder of the same name. */
  name: string;
  url: string;
  sha256: string;
}

const MAX_LISTING_BYTES = 64 * 1024;

export function releasesAddress(): string | undefined {
  return (process.env.UMBRIEL_MCP_RELEASES || releases).replace(/\/+$/, "") || undefined;
}

/** Nothing in the answer comes from unsigned data. */
export async function latestRelease(address: string, stallMs: number): Promise<Release> {
  const listing = (name: string): Promise<Buffer> =>
    download(`${address}/latest/download/${name}`, { maxBytes: MAX_LISTING_BYTES, stallMs });
  const [sums, signature] = await Promise.allSettled([listing("SHA256SUMS"), listing("SHA256SUMS.sig")]);
  if (sums.status === "rejected") throw sums.reason;
  if (signature.status === "rejected") throw new Failure(`The release has no signature. ${signature.reason.message}`);

  const comment = verifySignature(sums.value, signature.value.toString(), publicKey);
  const version = /^umbriel-mcp (\d+\.\d+\.\d+)$/.exec(comment)?.[1];
  if (!version) throw new Failure(`The signature is for ${quoted(comment)}, not for a release of umbriel-mcp.`);
  const name = `umbriel-mcp-v${version}-${process.arch === "arm64" ? "aarch64" : "x86_64"}-linux`;
  const file = `${name}.tar.gz`;
  const lines = sums.value.toString().split("\n");
  const sha256 = lines.find((line) => line.slice(64) === `  ${file}`)?.slice(0, 64);
  if (!sha256) throw new Failure(`The release's checksums do not list ${file}.`);
  return {
    version,
    order: Bun.semver.order(version, VERSION),
    name,
    url: `${address}/download/v${version}/${file}`,
    sha256,
  };
}

export function availableText({ version }: Release): string {
  const command = thisManager()?.update ?? `${PROGRAM} update`;
  return `${versionLine(version)} is available, and this is ${VERSION}. Update with: ${command}`;
}
