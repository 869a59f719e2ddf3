import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached } from "./cache";
import { mustRun } from "./machine";

// From Debian 13, whatever this machine runs: Debian 12 predates the ext-* protocols.
const PACKAGES = [
  "libwayland-dev",
  "wayland-protocols",
  "plasma-wayland-protocols",
  "librust-wayland-protocols-wlr-dev",
  "librust-wayland-protocols-misc-dev",
];

async function download(folder) {
  await mustRun(["sh", "-c", `apt-get indextargets --no-release-info --format '$(REPO_URI)' > mirrors`], {
    cwd: folder,
  });
  const mirror = readFileSync(join(folder, "mirrors"), "utf8").match(/^\S*debian\/?$/m)?.[0];
  if (!mirror) throw new Error("apt's configuration names no Debian mirror.");
  mkdirSync(join(folder, "lists/partial"), { recursive: true });
  writeFileSync(
    join(folder, "sources.list"),
    `deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror} trixie main\n`,
  );
  const settings = {
    "Dir::Etc::SourceList": join(folder, "sources.list"),
    "Dir::Etc::SourceParts": "/nonexistent",
    "Dir::State::Lists": join(folder, "lists"),
    "Dir::State::Status": "/dev/null",
    "Dir::Cache": folder,
    "Acquire::Languages": "none",
  };
  const apt = ["apt-get", "-qq", ...Object.entries(settings).flatMap((setting) => ["-o", setting.join("=")])];
  await mustRun([...apt, "update"], { cwd: folder });
  await mustRun([...apt, "download", ...PACKAGES], { cwd: folder });
  await mustRun(["sh", "-ec", 'for deb in *.deb; do dpkg-deb -x "$deb" .; done; rm -rf *.deb *.bin lists'], {
    cwd: folder,
  });
}

function attribute(tag, name) {
  return new RegExp(`\\b${name}="([^"]*)"`).exec(tag)?.[1];
}

/** Every interface in the XML that Debian ships, with messages written as in our tables. */
export async function shippedInterfaces() {
  const folder = await cached("wayland-protocols-debian-13", download);
  const letters = { int: "i", uint: "u", fixed: "f", string: "s", object: "o", new_id: "n", array: "a", fd: "h" };
  const word = ([tag]) => {
    const [type, target] = [letters[attribute(tag, "type")], attribute(tag, "interface")];
    // On the wire, a new object of any interface comes after that interface's name and version.
    if (type === "n" && !target) return "s u n";
    return `${attribute(tag, "allow-null") === "true" ? "?" : ""}${type}${target ? `:${target}` : ""}`;
  };
  const messages = (body, kind) =>
    [...body.matchAll(new RegExp(`<${kind}\\b([^>]*?)(?:/>|>(.*?)</${kind}>)`, "gs"))].map(([, tag, inner = ""]) => ({
      name: attribute(tag, "name"),
      since: Number(attribute(tag, "since") ?? 1),
      signature: [...inner.matchAll(/<arg\b(?:"[^"]*"|[^">])*>/g)].map(word).join(" "),
    }));
  const interfaces = new Map();
  for (const file of new Bun.Glob("usr/**/*.xml").scanSync({ cwd: folder, absolute: true })) {
    const xml = readFileSync(file, "utf8").replaceAll(/<!--.*?-->/gs, "");
    for (const [, tag, body] of xml.matchAll(/<interface\b([^>]*)>(.*?)<\/interface>/gs)) {
      const version = Number(attribute(tag, "version"));
      interfaces.set(attribute(tag, "name"), {
        version,
        requests: messages(body, "request"),
        events: messages(body, "event"),
      });
    }
  }
  return interfaces;
}
