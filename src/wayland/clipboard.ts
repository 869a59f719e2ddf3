import { closeSync } from "node:fs";
import { createPipe } from "../../native/libc";
import type { WaylandObject } from "../../native/wayland";
import { withDeadline, within } from "../base/deadline";
import { Failure, quoted } from "../base/failure";
import type { Connection } from "./connection";
import { readAll, writeAll } from "./pipes";

export const CLIPBOARD_LIMIT = 16 * 1024 * 1024;
const OWNER_LIMIT_MS = 3000;
const READER_LIMIT_MS = 30_000;
const TEXT_TYPES = ["text/plain;charset=utf-8", "UTF8_STRING", "text/plain", "TEXT", "STRING"];
const SECRET_TYPE = "x-kde-passwordManagerHint";

type Offer = WaylandObject<"ext_data_control_offer_v1">;

/** The two protocols differ only in name. */
function manager(connection: Connection): WaylandObject<"ext_data_control_manager_v1"> {
  const onlyWlr =
    connection.offers("zwlr_data_control_manager_v1") && !connection.offers("ext_data_control_manager_v1");
  return connection.global(
    (onlyWlr ? "zwlr_data_control_manager_v1" : "ext_data_control_manager_v1") as "ext_data_control_manager_v1",
  );
}

/** A device for one job: one left open would wake us at every copy. */
class Selection implements Disposable {
  readonly device: WaylandObject<"ext_data_control_device_v1">;
  private readonly offers = new Map<Offer, string[]>();
  current: Offer | undefined;

  constructor(private readonly connection: Connection) {
    this.device = manager(connection).request("get_data_device", connection.global("wl_seat"));
    this.device.on({
      data_offer: (offer) => {
        const types: string[] = [];
        this.offers.set(offer.on({ offer: (type) => types.push(type) }), types);
      },
      selection: (offer) => {
        this.current = offer;
      },
    });
  }

  get types(): string[] {
    return (this.current && this.offers.get(this.current)) ?? [];
  }

  [Symbol.dispose](): void {
    for (const object of [...this.offers.keys(), this.device]) object[Symbol.dispose]();
    this.connection.flush();
  }
}

export async function clipboardTypes(connection: Connection): Promise<string[]> {
  using selection = new Selection(connection);
  await connection.sync();
  return selection.types;
}

/** The clipboard's text as bytes. A secret is never asked for. */
export async function readClipboard(connection: Connection, signal?: AbortSignal): Promise<Buffer> {
  using selection = new Selection(connection);
  await connection.sync();
  const { current, types } = selection;
  if (!current) throw new Failure("The clipboard is empty.");
  if (types.includes(SECRET_TYPE))
    throw new Failure("The clipboard holds a password manager's secret, which is withheld.");
  const [type] = TEXT_TYPES.flatMap((wanted) => types.filter((each) => each.toLowerCase() === wanted.toLowerCase()));
  if (!type) throw new Failure(`The clipboard holds no text, only ${quoted(types.join(", "), 400)}.`);
  const { readFd, writeFd } = createPipe();
  using reading = readAll(readFd, CLIPBOARD_LIMIT);
  try {
    current.request("receive", type, writeFd);
  } finally {
    closeSync(writeFd);
  }
  const frozen = `The program that owns the clipboard did not hand it over within ${OWNER_LIMIT_MS / 1000} s; it may be frozen.`;
  const bytes = await withDeadline(connection.whileOpen(reading.done), OWNER_LIMIT_MS, frozen, signal);
  if (bytes === "too large")
    throw new Failure(`The clipboard holds more than ${CLIPBOARD_LIMIT} bytes, so it was not read.`);
  return bytes;
}

/** Offers `bytes` as the clipboard's text. `lost` resolves when it has been replaced and the last paste is served. */
export async function ownClipboard(
  connection: Connection,
  bytes: Uint8Array,
): Promise<{ owned(): boolean; lost: Promise<unknown> }> {
  const { promise: replaced, resolve } = Promise.withResolvers<void>();
  const pastes = new Set<Promise<unknown>>();
  let owned = true;
  async function serve(fd: number): Promise<void> {
    using writing = writeAll(fd, bytes);
    // A reader that leaves early or never reads harms nobody else.
    await within(writing.done, READER_LIMIT_MS).catch(() => {});
  }
  const source = manager(connection).request("create_data_source");
  source.on({
    send: (_type, fd) => {
      const paste = serve(fd).finally(() => pastes.delete(paste));
      pastes.add(paste);
    },
    cancelled: () => {
      owned = false;
      source[Symbol.dispose]();
      resolve();
    },
  });
  for (const type of TEXT_TYPES) source.request("offer", type);
  using selection = new Selection(connection);
  selection.device.request("set_selection", source);
  await connection.sync();
  return { owned: () => owned, lost: replaced.then(() => Promise.all(pastes)) };
}
