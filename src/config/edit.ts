import type { UmbrielBinary } from "./binary";
import type { Config, ConfigFile } from "./files";
import type { Schema } from "./schema";
import type { Path, Value } from "./toml";

export interface Editing {
  binary: UmbrielBinary;
  schema: Schema | undefined;
  config: Config;
  canWrite(file: ConfigFile): boolean;
}

/** One change to one file. */
export interface Edit {
  file: ConfigFile;
  path: Path;
  /** Undefined removes what is there. */
  value: Value | undefined;
  /** Tried when Umbriel rejects `value`, for a build that has no schema to tell an option's type. */
  secondGuess?: Value;
  summary: string;
  /** What the user might not expect, given the config as it would be. */
  surprise?(after: Config): string | undefined;
}

export type Plan = (editing: Editing) => Edit | Promise<Edit>;

/** Where a new value will win: in `defining` if we may write there, and in the root in any case. */
export function fileFor({ config, canWrite }: Editing, defining: ConfigFile | undefined): ConfigFile {
  return defining && canWrite(defining) ? defining : config.root;
}
