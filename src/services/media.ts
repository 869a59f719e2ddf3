import * as v from "valibot";
import { BUS_DAEMON, type Remote, sessionBus } from "../base/dbus";
import { messageOf, quoted } from "../base/failure";
import type { Change } from "./change";
import { Absent, type Context, onBus, pick } from "./service";

type MediaAction = keyof typeof METHODS;

const SESSION_BUS = { name: "The session's D-Bus", package: "dbus", bus: "session" } as const;
const PREFIX = "org.mpris.MediaPlayer2.";
const METHODS = { play: "Play", pause: "Pause", stop: "Stop", next: "Next", previous: "Previous" };
const STATES = { play: "Playing", pause: "Paused", stop: "Stopped" };

// Players are careless with types, so whatever does not fit is left out.
const lenientText = v.fallback(v.optional(v.string()), undefined);
const playerState = v.object({
  PlaybackStatus: v.string(),
  Position: v.fallback(v.number(), 0),
  Metadata: v.fallback(
    v.object({
      "mpris:trackid": lenientText,
      "xesam:url": lenientText,
      "xesam:title": lenientText,
      "xesam:artist": v.fallback(v.optional(v.union([v.array(v.string()), v.string()])), undefined),
    }),
    {},
  ),
});

interface Player {
  player: string;
  /** Playing, Paused or Stopped, or why it could not be read. */
  status: string;
  title?: string;
  artist?: string;
  track?: string;
  position?: number;
}

function remote(player: string, { signal }: Context): Remote & { signal: AbortSignal } {
  return { destination: PREFIX + player, path: "/org/mpris/MediaPlayer2", interface: `${PREFIX}Player`, signal };
}

async function readPlayer(player: string, context: Context): Promise<Player> {
  const bus = await sessionBus(context.env);
  const {
    PlaybackStatus: status,
    Position: position,
    Metadata,
  } = await bus.getAll(remote(player, context), playerState);
  const { "xesam:title": title, "xesam:artist": artists } = Metadata;
  const artist = [artists ?? []].flat().join(", ") || undefined;
  const track = JSON.stringify([Metadata["mpris:trackid"], Metadata["xesam:url"], title]);
  return { player, status, title, artist, track, position };
}

/** Playing ones first, then paused ones. One that hangs does not hide the others. */
async function players(context: Context): Promise<Player[]> {
  const list = { ...BUS_DAEMON, member: "ListNames", signal: context.signal };
  const names = (await onBus(SESSION_BUS, context, (bus) => bus.call(list, v.array(v.string()))))
    .filter((name) => name.startsWith(PREFIX))
    .map((name) => name.slice(PREFIX.length))
    // playerctld only mirrors another player.
    .filter((name) => name !== "playerctld")
    .sort();
  const found = await Promise.all(
    names.map((player) => readPlayer(player, context).catch((error): Player => ({ player, status: messageOf(error) }))),
  );
  const rank = ({ status }: Player): number => ["Stopped", "Paused", "Playing"].indexOf(status);
  return found.sort((a, b) => rank(b) - rank(a));
}

export async function mediaStatus(context: Context): Promise<unknown> {
  return (await players(context)).map(({ player, status, title, artist }) => ({ player, status, title, artist }));
}

export async function mediaChange(
  action: MediaAction,
  name: string | undefined,
  context: Context,
): Promise<Change<Player>> {
  const all = await players(context);
  if (!all[0]) throw new Absent("No media player is running");
  const shortName = (player: string): string[] => [...new Set([player, player.replace(/\..*/, "")])];
  const { player } = name === undefined ? all[0] : pick("player", name, all, (one) => shortName(one.player));
  const common = {
    label: `player ${quoted(player)}`,
    hint: "The player may not offer this, or has nothing to play.",
    read: () => readPlayer(player, context),
    write: async () => (await sessionBus(context.env)).call({ ...remote(player, context), member: METHODS[action] }),
  };
  if (action !== "next" && action !== "previous") {
    const wanted = STATES[action];
    const reached = ({ status }: Player): boolean => status === wanted || (action === "pause" && status === "Stopped");
    return { ...common, wanted: { player, status: wanted }, reached, show: ({ status }) => status };
  }
  return {
    ...common,
    wanted: { player, status: "" },
    show: ({ track, title = "" }) => (track ? `on ${quoted(title)}` : `on the ${action} track`),
    // Past its first seconds, many players answer "previous" by starting the track again.
    reached: (now, before) =>
      now.track !== before.track || (action === "previous" && (now.position ?? 0) < (before.position ?? 0)),
  };
}
