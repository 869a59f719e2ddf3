import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { Failure, messageOf } from "../base/failure";
import { type Result, verdict } from "../base/reply";
import { type Change, previewOf, type Surroundings } from "./change";
import { type Config, type ConfigFile, configInUse, loadConfig } from "./files";
import { requireLitOutput } from "./outputs";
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
  using _lock = await lockFolders([dirname(after.root.realPath), dirname(target.realPath)], world.signal);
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
  if (overwritten) lines.push(`But ${overwritten} does not read back as expected. Check it with read_config.`);
  return verdict(overwritten ? "not_confirmed" : "confirmed", lines.join("\n"));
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
