import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure } from "../base/failure";
import { type Result, verdict } from "../base/reply";
import type { Output } from "../desktop/model";
import type { UmbrielBinary } from "./binary";
import { changedLines } from "./difference";
import type { Edit, Plan } from "./edit";
import {
  type Config,
  type ConfigFile,
  configInUse,
  isWritable,
  loadConfig,
  ownConfigPath,
  withIncludes,
} from "./files";
import { masked } from "./masking";
import { mayTurnOffOutput, requireLitOutput } from "./outputs";
import { effectsOf, lockoutsOf, needsRestart, risksOf } from "./policy";
import { edited } from "./splice";
import { type Path, parseToml } from "./toml";
import { isError, Rejected, validated } from "./validation";

export interface Surroundings {
  signal: AbortSignal;
  /** Throws unless the profile allows a change with this risk. */
  permit(risk: string): void;
  /** Undefined when none of the user's desktops is running. */
  outputs(): Promise<Output[] | undefined>;
}

/** A validated edit that has not been written. */
export interface Change {
  binary: UmbrielBinary;
  /** As it was on disk. Without a user config, this is the system's. */
  before: Config;
  after: Config;
  /** The file that is edited or copied, and what it becomes. */
  source: ConfigFile;
  target: ConfigFile;
  path: Path;
  summary: string;
  cautions: string[];
  notes: string[];
  turnsOffOutput: boolean;
  /** The exact diff, and the same without the secrets that are in the file already. */
  diff: string;
  maskedDiff: string;
}

export async function prepareChange(binary: UmbrielBinary, plan: Plan, world: Surroundings): Promise<Change | Result> {
  const root = configInUse(binary);
  const [schema, before] = await Promise.all([binary.schema(), loadConfig(binary, root)]);
  const problem = before.files.find((file) => file.problem)?.problem;
  if (problem) throw new Failure(`The config must be repaired by hand first. ${problem}.`);
  const config = await asUserConfig(binary, before);
  const canWrite = (file: ConfigFile): boolean => (config === before ? isWritable(file) : file === config.root);
  const edit = await plan({ binary, schema, config, canWrite });
  if (!canWrite(edit.file)) {
    throw new Failure(`${edit.file.realPath} is read-only or not the user's. If it is generated, change its source.`);
  }
  try {
    return await examined(binary, before, config, edit, world);
  } catch (error) {
    if (!(error instanceof Rejected) || edit.secondGuess === undefined) throw error;
    return examined(binary, before, config, { ...edit, value: edit.secondGuess }, world).catch((second) => {
      // When both fail, the reading that is not text gets the more telling complaint.
      throw typeof edit.value === "string" ? second : error;
    });
  }
}

/** Umbriel reads one root only, so a first user config starts as a copy of the system's. */
async function asUserConfig(binary: UmbrielBinary, config: Config): Promise<Config> {
  const path = ownConfigPath(binary);
  if (config.root.path === path) return config;
  const copy = withIncludes(config.root, binary.env, (target, entry) => (/^[/~$]/.test(entry) ? undefined : target));
  return loadConfig(binary, path, [...config.files, { ...copy, path, realPath: futureRealPath(path) }]);
}

function futureRealPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(futureRealPath(dirname(path)), basename(path));
}

async function examined(
  binary: UmbrielBinary,
  before: Config,
  config: Config,
  edit: Edit,
  world: Surroundings,
): Promise<Change | Result> {
  const { file, path, value, summary } = edit;
  const target = { ...file, ...edited(file, path, value) };
  const after = await loadConfig(binary, config.root.path, [...config.files, target]);
  const effects = effectsOf(config.merged, after.merged);
  // Without this, an answer of "unchanged" would let a restricted agent test guesses at a masked value.
  const isSecret = path[0] === "environment";
  if (isSecret && value !== undefined) effects.push({ keys: path.map(String), value, removed: false });
  const risks = risksOf(effects);
  if (risks.length > 0) world.permit(risks.join("; "));
  const turnsOffOutput = effects.some(mayTurnOffOutput);
  if (turnsOffOutput) requireLitOutput(after.merged, await world.outputs());
  const remaining = await validated(binary, before, after, target, edit);
  const source = config === before ? file : before.root;
  if (target.text === file.text) return verdict("unchanged", `${summary}: ${source.path} says so already.`);

  const diff = changedLines(source.text, target.text);
  const maskedDiff = isSecret ? changedLines(masked(source.text), withOwnValue(target, edit)) : diff;
  return {
    binary,
    before,
    after,
    source,
    target,
    path,
    turnsOffOutput,
    diff,
    maskedDiff,
    summary: `${summary} in ${target.path}${source === file ? "" : `, a new copy of ${source.path}`}`,
    cautions: [...risks, ...lockoutsOf(effects), edit.surprise?.(after) ?? []].flat(),
    notes: [
      ...(isGenerated(file) ? ["The file says that it is generated, so its generator may undo this."] : []),
      ...(effects.some(needsRestart) ? ["It takes effect at the next login."] : []),
      ...(remaining.some(isError) ? ["Umbriel will not load the config until its other errors are fixed too."] : []),
    ],
  };
}

function isGenerated({ text }: ConfigFile): boolean {
  return /^\s*#.*(\b(auto-?)?generated by\b|\bdo not edit\b)/im.test(text.split("\n", 3).join("\n"));
}

/** The masked text, but for the value that the agent itself gave. */
function withOwnValue(target: ConfigFile, { path, value }: Edit): string {
  const text = masked(target.text);
  return edited({ text, data: parseToml(text, target.path) }, path, value).text;
}

export function previewOf({ summary, cautions, notes }: Change, diff: string): string {
  return [`${summary}:`, diff, ...cautions.map((caution) => `Caution: ${caution}.`), ...notes].join("\n");
}
