import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import * as v from "valibot";
import { Failure, messageOf } from "../base/failure";
import { type Result, verdict } from "../base/reply";
import { UmbrielSocket } from "../compositors/umbriel/socket";
import { type Change, previewOf, type Surroundings } from "./change";
import { type Config, type ConfigFile, configInUse, loadConfig } from "./files";
import { requireLitOutput } from "./outputs";
import { keyText } from "./toml";
import { createFile, lockFolders, replaceFile } from "./write";

/** Writes the change, with a backup unless `keepBackups` is undefined, and reads it back. */
export async function applyChange(
  change: Change,
  keepBackups: number | undefined,
  world: Surroundings,
): Promise<Result> {
  const { binary, before, after, source, target } = change;
  const onDisk = (): Promise<Config> => loadConfig(binary, configInUse(binary));
  if (change.turnsOffOutput) requireLitOutput(after.merged, await world.outputs());
  const isCopy = source.path !== target.path;
  if (isCopy) mkdirSync(dirname(target.path), { recursive: true });
  using lock = await lockFolders([dirname(after.root.realPath), dirname(target.realPath)], world.signal);
  const moved = differingFile(before, await onDisk());
  if (moved) throw new Failure(`${moved} changed since the preview. Repeat the edit for a fresh one.`);
  world.signal.throwIfAborted();

  const lines = [previewOf(change, change.maskedDiff)];
  try {
    if (isCopy) createFile(target.path, target.text);
    else lines.push(`Backup: ${replaceFile(target.realPath, source.text, target.text, keepBackups) ?? "declined"}`);
  } catch (error) {
    if (!differingFile(before, await onDisk())) throw new Failure(`${target.path} is as it was: ${messageOf(error)}.`);
    lines.push(`After the write: ${messageOf(error)}.`);
  }
  const overwritten = differingFile(after, await onDisk());
  lock[Symbol.dispose]();
  if (overwritten) lines.push(`But ${overwritten} does not read back as expected. Check it with read_config.`);
  const hidden = await isOverridden(change);
  if (hidden) lines.push("But an override in the running Umbriel hides it, until the user runs umbriel config unset.");
  return verdict(overwritten || hidden ? "not_confirmed" : "confirmed", lines.join("\n"));
}

/** Newer builds keep `umbriel config set` values in memory, above the file. Older ones refuse the question. */
async function isOverridden({ binary: { env }, path }: Change): Promise<boolean> {
  if (!env.UMBRIEL_SOCKET) return false;
  const request = new UmbrielSocket(env.UMBRIEL_SOCKET).request({ cmd: "config-get", args: [keyText(path)] });
  return v.is(v.object({ override: v.literal(true) }), await request.catch(() => undefined));
}

function differingFile(expected: Config, found: Config): string | undefined {
  const missingFrom = (config: Config, file: ConfigFile): boolean =>
    !config.files.some(
      ({ path, realPath, text }) => path === file.path && realPath === file.realPath && text === file.text,
    );
  const differing =
    found.files.find((file) => missingFrom(expected, file)) ?? expected.files.find((file) => missingFrom(found, file));
  return differing?.path;
}
