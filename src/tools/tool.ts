import * as v from "valibot";
import { Failure } from "../base/failure";
import { allows, type Options, type Profile } from "../base/options";
import type { Environment } from "../base/program";
import type { Reply, Result } from "../base/reply";
import type { Desktop } from "../desktop/desktop";

/** What a running tool may use. */
export interface Call {
  readonly options: Options;
  /** Aborted on cancellation, pause and shutdown. */
  readonly signal: AbortSignal;
  /** The conversation's desktop. Throws a `Failure` that says what is missing when there is none. */
  desktop(which?: Options["desktop"]): Promise<Desktop>;
  /** The desktop's environment, or as much of the user's session as can be found when no compositor runs. */
  environment(): Promise<Environment>;
  /** Switches once no input is under way, and returns the one that was in use. */
  useDesktop(which: Options["desktop"]): Promise<Options["desktop"]>;
  /** Validates another tool's arguments and profile now; the step then runs under this call's turn and guards. */
  prepare(tool: string, input: unknown): Step;
}

export interface Step {
  tool: Tool;
  run(): Promise<Result>;
}

/**
 * - `read` changes nothing. It runs while paused too.
 * - `change` alters something other than windows and input.
 * - `control` moves windows or focus, and `input` presses keys or buttons. These take turns, never interleaving.
 */
export type Effect = "read" | "change" | "control" | "input";

export interface ToolDeclaration<Entries extends v.ObjectEntries> {
  name: string;
  description: string;
  /** The lowest profile that may call it. Use `requireProfile` for arguments that need more. */
  profile: Profile;
  effect: Effect;
  destructive?: boolean;
  /** For a change that only ends something, which a user who has paused would want too. */
  whilePaused?: boolean;
  /** Plain schemas: the dispatcher drops `null`s, converts numbers and numeric strings, and refuses unknown keys. */
  input: Entries;
  meta?: Record<string, unknown>;
  /** Throws for arguments that fit the schema and still make no sense. A batch runs it before its first step. */
  check?(input: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>): void;
  run(input: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>, call: Call): Reply | Promise<Reply>;
}

export interface Tool extends Omit<ToolDeclaration<v.ObjectEntries>, "input" | "check" | "run"> {
  check?(input: unknown): void;
  schema: v.GenericSchema;
  run(input: unknown, call: Call): Reply | Promise<Reply>;
}

export function defineTool<Entries extends v.ObjectEntries>({ input, ...tool }: ToolDeclaration<Entries>): Tool {
  return { ...tool, schema: v.strictObject(input) };
}

export function requireProfile({ profile }: Options, needed: Profile, what: string): void {
  if (allows(profile, needed)) return;
  throw new Failure(
    `Refused: ${what} needs the ${needed} profile, and this server runs as ${profile}. Nothing was done. ` +
      `Only the user can change that, with --profile ${needed}.`,
  );
}
