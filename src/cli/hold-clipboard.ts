import { ownClipboard } from "../wayland/clipboard";
import { Connection } from "../wayland/connection";

/**
 * The process that keeps written text on the clipboard, since a clipboard lives only as long as its owner.
 * It gets each text from the server, and exits once the server has gone and the text has been replaced.
 */
export async function holdClipboard(): Promise<number> {
  if (!process.send) {
    console.error("Only the server itself starts hold-clipboard.");
    return 2;
  }
  const { promise: finished, resolve: finish } = Promise.withResolvers<number>();
  const connecting = Connection.open(process.env.WAYLAND_DISPLAY ?? "");
  let held: (Awaited<ReturnType<typeof ownClipboard>> & { bytes: Uint8Array }) | undefined;

  async function hold(bytes: Uint8Array): Promise<"unchanged" | "held"> {
    const connection = await connecting;
    await connection.sync();
    if (held?.owned() && Buffer.compare(held.bytes, bytes) === 0) return "unchanged";
    held = { ...(await ownClipboard(connection, bytes)), bytes };
    return "held";
  }

  process.on("message", (bytes: Uint8Array) =>
    hold(bytes).then(
      (outcome) => process.send?.(outcome),
      () => finish(1),
    ),
  );
  process.on("disconnect", () => Promise.resolve(held?.lost).then(() => finish(0)));
  (await connecting).onClosed(() => finish(0));
  // Signals alone do not keep a process running.
  setInterval(() => {}, 2 ** 30);
  return finished;
}
