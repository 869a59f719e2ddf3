import { type Pointer, ptr } from "bun:ffi";
import { type InterfaceName, type Message, messagesOf, PROTOCOLS } from "./protocols";

/** A `struct wl_interface` in native memory, with the messages that it describes. */
export interface Interface {
  name: InterfaceName;
  address: Pointer;
  requests: Map<string, Message>;
  events: Message[];
}

const ARENA_BYTES = 64 * 1024;
const interfaces = new Map<InterfaceName, Interface>();
// One block that is never freed, since libwayland keeps pointers into it.
const arena = Buffer.from(new ArrayBuffer(ARENA_BYTES));
let used = 0;

function allocate(size: number): number {
  const offset = used;
  used += Math.ceil(size / 8) * 8;
  if (used > ARENA_BYTES) throw new Error("The Wayland protocol tables have outgrown their memory.");
  return offset;
}

function addressOf(offset: number): number {
  return ptr(arena) + offset;
}

function setPointer(offset: number, address: number): void {
  arena.writeBigUInt64LE(BigInt(address), offset);
}

function cString(text: string): number {
  const offset = allocate(text.length + 1);
  arena.write(text, offset);
  return addressOf(offset);
}

/** An array of `struct wl_message { name, signature, types }`. */
function messageArray(messages: Message[]): number {
  const start = allocate(24 * messages.length);
  for (const { name, opcode, args } of messages) {
    const types = allocate(8 * args.length);
    args.forEach(({ interfaceName }, index) => {
      if (interfaceName) setPointer(types + 8 * index, interfaceOf(interfaceName).address);
    });
    const offset = start + 24 * opcode;
    setPointer(offset, cString(name));
    setPointer(offset + 8, cString(args.map(({ type, nullable }) => (nullable ? `?${type}` : type)).join("")));
    setPointer(offset + 16, addressOf(types));
  }
  return addressOf(start);
}

export function interfaceOf(name: InterfaceName): Interface {
  const known = interfaces.get(name);
  if (known) return known;
  const requests = messagesOf(PROTOCOLS[name].requests);
  const events = messagesOf(PROTOCOLS[name].events);
  const offset = allocate(40);
  const address = addressOf(offset) as Pointer;
  const built = { name, address, requests: new Map(requests.map((request) => [request.name, request])), events };
  interfaces.set(name, built);
  setPointer(offset, cString(name));
  arena.writeInt32LE(PROTOCOLS[name].version, offset + 8);
  arena.writeInt32LE(requests.length, offset + 12);
  setPointer(offset + 16, messageArray(requests));
  arena.writeInt32LE(events.length, offset + 24);
  setPointer(offset + 32, messageArray(events));
  return built;
}
