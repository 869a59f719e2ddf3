import { Failure, messageOf } from "../base/failure";
import type { Environment } from "../base/program";
import { UmbrielSocket } from "../compositors/umbriel/socket";
import { UmbrielBinary } from "./binary";

const REFERENCE = "https://docs.noctalia.dev/umbriel/";
const MAX_OPTIONS = 60;

/** A part that cannot be had becomes `{error}`. */
export async function umbrielInfo(env: Environment, signal: AbortSignal): Promise<object> {
  const socket = env.UMBRIEL_SOCKET ? new UmbrielSocket(env.UMBRIEL_SOCKET) : undefined;
  const part = (find: () => unknown): Promise<unknown> =>
    Promise.try(find).catch((error) => ({ error: messageOf(error) }));
  const query = (cmd: string): Promise<unknown> =>
    part(() => socket?.request({ cmd }) ?? { error: "Umbriel is not running." });
  const [installed_version, keyboard_layouts, active_submap, color_management, tearing] = await Promise.all([
    part(() => new UmbrielBinary(env, signal).version()),
    ...["keyboard-layouts", "submap", "color", "tearing"].map(query),
  ]);
  return { installed_version, keyboard_layouts, active_submap, color_management, tearing, reference: REFERENCE };
}

export async function optionList(binary: UmbrielBinary, query = ""): Promise<object> {
  const [umbriel_version, schema] = await Promise.all([binary.version(), binary.schema()]);
  if (!schema) {
    throw new Failure(
      `This build (${umbriel_version}) cannot list its options. Edits still work, checked by its validation. ` +
        `Find keys with read_config or at ${REFERENCE}`,
    );
  }
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const options = schema.options.filter(({ type }) => !["table", "map", "array_of_tables"].includes(type));
  if (words.length === 0) {
    const groups = Map.groupBy(options, ({ path }) => path.split(/[.[]/)[0]);
    const sections = Object.fromEntries([...groups].map(([name, members]) => [name, members.length]));
    return { umbriel_version, sections, hint: "Give a query, such as a section's name, to see options." };
  }
  const matches = options.filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)));
  return {
    umbriel_version,
    total_matches: matches.length,
    options: matches.slice(0, MAX_OPTIONS),
    descriptions: REFERENCE,
    ...(matches.length > MAX_OPTIONS && { note: `Only the first ${MAX_OPTIONS} are shown. Add a word to the query.` }),
  };
}
