import { sleep } from "../base/deadline";
import { activityOn } from "./activity";
import { Backlog } from "./backlog";
import type { Connection } from "./connection";
import { Keyboard } from "./keyboard";
import { Pointer } from "./pointer";

const POINTER_AND_KEYBOARD = 3;
const BIND_ROUNDS = 3;
const BIND_ROUND_MS = 10;
const BIND_LIMIT_MS = 1000;

export interface Devices {
  keyboard: Keyboard;
  pointer: Pointer;
  /** Runs `queue`, and resolves once the compositor has passed its events on. */
  send(queue: () => void): Promise<void>;
  /** Lets go of every key and button, at once and without waiting. */
  release(): void;
}

interface Slot {
  devices?: Promise<Devices>;
}

function createSlot(): Slot {
  return {};
}

/** Our pointer and keyboard, made once and kept: a new device's first events are easily lost. */
export function inputDevices(connection: Connection): Promise<Devices> {
  const slot = connection.once(createSlot);
  slot.devices ??= createDevices(connection).catch((error) => {
    slot.devices = undefined;
    throw error;
  });
  return slot.devices;
}

async function createDevices(connection: Connection): Promise<Devices> {
  let capabilities = 0;
  using _seat = connection.bind("wl_seat").on({ capabilities: (bits) => (capabilities = bits) });
  await connection.sync();
  const complete = (capabilities & POINTER_AND_KEYBOARD) === POINTER_AND_KEYBOARD;
  const backlog = new Backlog(connection);
  const keyboard = new Keyboard(connection);
  const pointer = new Pointer(connection);
  const send = (queue: () => void): Promise<void> => activityOn(connection).ours(queue);
  // On a seat that had no such device, applications must first hear of it and ask for its events.
  for (let round = 0; !complete && round < BIND_ROUNDS; round++) {
    await backlog.track(() => connection.sync());
    await sleep(BIND_ROUND_MS);
    if (!(await backlog.fallsTo(0, BIND_LIMIT_MS))) break;
  }
  return {
    keyboard,
    pointer,
    send,
    release(): void {
      send(() => {
        pointer.releaseAll();
        keyboard.releaseAll();
        connection.flush();
      }).catch(() => {});
    },
  };
}
