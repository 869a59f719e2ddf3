import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { callsOf } from "./lua";

// Hyprland 0.57 is not packaged for the test machine. This gives its replies, runs what is sent in a real Lua, and
// notes each breach of the client rule. Its state changes only when a test changes it.

export const numbered = (id) => ({ address: String(id), id, type: "normal", name: String(id) });
export const named = (address, name = address) => ({
  address,
  type: address.startsWith("special:") ? "special" : "normal",
  name,
});

export function client(serial, workspace, fields = {}) {
  return {
    address: `0x55aa${serial.toString(16)}0`,
    stableId: (0x18000000 + serial).toString(16),
    mapped: true,
    hidden: false,
    visible: true,
    acceptsInput: true,
    at: [10, 20],
    size: [300, 200],
    workspace,
    monitor: 0,
    class: `app${serial}`,
    title: `Title ${serial}`,
    pid: 4_200_000 + serial,
    floating: false,
    pinned: false,
    fullscreen: 0,
    xwayland: false,
    focusHistoryID: serial - 1,
    ...fields,
  };
}

export function monitor(id, activeWorkspace, fields = {}) {
  return {
    id,
    name: `DP-${id + 1}`,
    description: `Screen ${id + 1}`,
    x: 2560 * id,
    y: 0,
    width: 2560,
    height: 1440,
    refreshRate: 59.951,
    scale: 1,
    transform: 0,
    reserved: [0, 26, 0, 0],
    activeWorkspace,
    specialWorkspace: { address: "", type: "special", name: "" },
    focused: id === 0,
    disabled: false,
    dpmsStatus: true,
    mirrorOf: "none",
    ...fields,
  };
}

function initialReplies() {
  const [one, web, notes] = [numbered(1), named("web", "Browsing"), named("special:notes")];
  const clients = [client(1, one), client(2, web, { monitor: 1 }), client(3, notes)];
  return {
    status: { configProvider: "lua", backend: "drm" },
    version: { version: "0.57.0" },
    configerrors: [""],
    clients,
    activewindow: clients[0],
    "monitors all": [monitor(0, one), monitor(1, web)],
    workspaces: [notes, web, one].map((each) => ({
      ...each,
      monitor: each === web ? "DP-2" : "DP-1",
      tiledLayout: "dwindle",
    })),
    workspacerules: [],
    layers: { "DP-1": { levels: { 0: [], 1: [], 2: [], 3: [] } } },
    locked: { locked: false },
    animations: [[{ name: "global", overridden: true, enabled: false, speed: 8 }], []],
    "getoption animations:enabled": { option: "animations:enabled", bool: true, set: false },
  };
}

export async function startStandIn() {
  const runtime = mkdtempSync("/tmp/hyprland-");
  const folder = join(runtime, "hypr", "stand-in");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "hyprland.lock"), `${process.pid}\nwayland-1\n`);
  const [open, listeners] = [new Set(), new Set()];
  const standIn = {
    socketPath: join(folder, ".socket.sock"),
    env: { PATH: process.env.PATH, HOME: runtime, XDG_RUNTIME_DIR: runtime, HYPRLAND_INSTANCE_SIGNATURE: "stand-in" },
    replies: initialReplies(),
    /** Every call of `hl` so far, as `[name, ...args]`. */
    calls: [],
    /** The source of every `eval`. */
    evaluated: [],
    breaches: [],
    frozen: false,
    /** The keysym that the person holds. */
    held: "",
    emit(line) {
      for (const listener of listeners) listener.write(`${line}\n`);
    },
    [Symbol.dispose]() {
      for (const socket of [...open, ...listeners]) socket.destroy();
      for (const server of servers) server.close();
      rmSync(runtime, { recursive: true, force: true });
    },
  };

  function answer(request) {
    if (request.startsWith("[[BATCH]]")) return request.slice(9).split(";").map(answer).join("\n\n\n");
    const reply = standIn.replies[/^j\/(.*)$/s.exec(request)?.[1]];
    if (reply) return JSON.stringify(reply, null, 4);
    const [, verb, source] = /^(dispatch|eval) (.*)$/s.exec(request) ?? [];
    if (!verb) return "unknown request";
    if (verb === "eval") standIn.evaluated.push(source);
    try {
      const keys = `rawset(hl, "is_key_down", function(key) return key == "${standIn.held}" end)\n`;
      standIn.calls.push(...callsOf(keys + (verb === "eval" ? source : `return hl.dispatch(${source})`)));
      return "ok";
    } catch (error) {
      return `error: ${error.message}`;
    }
  }

  // It answers only once the client has half-closed, so one that does not would time out.
  const requests = createServer({ allowHalfOpen: true }, (socket) => {
    if (open.size > 0 && !standIn.frozen) standIn.breaches.push("two requests at once");
    open.add(socket);
    const chunks = [];
    socket.on("data", (chunk) => chunks.push(chunk)).on("error", () => standIn.breaches.push("a reply was not read"));
    socket.on("end", () => {
      if (chunks.length !== 1) standIn.breaches.push(`a request came in ${chunks.length} pieces`);
      open.delete(socket);
      if (!standIn.frozen) socket.end(answer(Buffer.concat(chunks).toString()));
    });
  });
  const events = createServer((socket) => {
    listeners.add(socket);
    socket.on("error", () => {}).on("close", () => listeners.delete(socket));
  });
  const servers = [requests, events];
  await new Promise((resolve) => requests.listen(standIn.socketPath, resolve));
  await new Promise((resolve) => events.listen(join(folder, ".socket2.sock"), resolve));
  return standIn;
}
