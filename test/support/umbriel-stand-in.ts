import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { readColon, readTyped } from "./umbriel-actions";
import { Rejection, reject, UmbrielModel } from "./umbriel-model";
import { families, queries } from "./umbriel-replies";
import { serveWayland } from "./umbriel-wayland";

export const ERAS = ["early", "mid", "typed"];

const DEADLINE_MS = 1000;
const MAX_REQUEST_BYTES = 65_536;

/**
 * A stand-in for Umbriel's IPC socket in one era, with a Wayland socket that offers only outputs and workspaces.
 * `model` is its desktop, `requests` all it was sent and `actions` those it carried out.
 */
export async function startStandIn(era, outputs = [{ name: "DP-1" }]) {
  const folder = mkdtempSync("/tmp/umbriel-stand-in-");
  const socketPath = join(folder, "umbriel-wayland-0.sock");
  const model = new UmbrielModel(outputs);
  const wayland = await serveWayland(join(folder, "wayland-0"), model);
  const sockets = new Set();
  /** Each subscriber's last line in each of its families. */
  const subscribers = new Map();

  function publish() {
    wayland.publish();
    for (const [socket, last] of subscribers) {
      for (const [event, read] of Object.entries(families(model, era))) {
        const line = last.has(event) && `${JSON.stringify({ data: read(), event })}\n`;
        if (!line || line === last.get(event)) continue;
        last.set(event, line);
        socket.write(line);
      }
    }
  }

  function subscribe(socket, events) {
    if (!Array.isArray(events) || events.length === 0 || events.some((event) => typeof event !== "string")) {
      reject("malformed request");
    }
    const unknown = events.find((event) => !Object.hasOwn(families(model, era), event));
    if (unknown !== undefined) reject(`unknown subscription event: ${unknown}`);
    subscribers.set(socket, new Map(events.map((event) => [event, ""])));
  }

  function answer(request) {
    const { cmd, arg } = request;
    if (cmd === (era === "typed" ? "action" : "msg")) {
      if (cmd === "msg" && typeof arg !== "string") reject("malformed request");
      const { name, args, run } = cmd === "msg" ? readColon(arg, era) : readTyped(request);
      run(model, args, era);
      standIn.actions.push({ name, ...args });
      // An early build repeats the list after every layout, changed or not.
      for (const last of era === "early" ? subscribers.values() : []) if (last.has("windows")) last.set("windows", "");
      return null;
    }
    if (cmd === "keyboard-layouts") reject("no keyboard");
    const known = queries(model, era);
    return Object.hasOwn(known, cmd) ? known[cmd]() : reject(`unknown command: ${cmd}`);
  }

  function respond(socket, input) {
    try {
      if (Buffer.byteLength(input) > MAX_REQUEST_BYTES) reject("request too long");
      const request = JSON.parse(input.split("\n")[0]);
      if (typeof request?.cmd !== "string") reject("malformed request");
      standIn.requests.push(request);
      if (request.cmd === "subscribe") subscribe(socket, request.events);
      else socket.end(`${JSON.stringify({ ok: answer(request) })}\n`);
    } catch (error) {
      if (!(error instanceof Rejection || error instanceof SyntaxError)) throw error;
      socket.end(`${JSON.stringify({ err: error instanceof Rejection ? error.message : "malformed request" })}\n`);
    }
    publish();
  }

  const server = createServer((socket) => {
    sockets.add(socket);
    const deadline = setTimeout(() => socket.destroy(), DEADLINE_MS);
    let input = "";
    socket.setEncoding("utf8").on("data", function read(chunk) {
      input += chunk;
      if (!input.includes("\n") && Buffer.byteLength(input) <= MAX_REQUEST_BYTES) return;
      socket.off("data", read);
      clearTimeout(deadline);
      respond(socket, input);
    });
    socket.on("error", () => {});
    socket.on("close", () => {
      clearTimeout(deadline);
      sockets.delete(socket);
      subscribers.delete(socket);
    });
  });
  await new Promise((resolve) => server.listen({ path: socketPath, backlog: 4 }, resolve));

  const standIn = {
    model,
    socketPath,
    requests: [],
    actions: [],
    env: { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder, WAYLAND_DISPLAY: "wayland-0" },
    /** Tells subscribers of changes that a test made to `model`. */
    publish,
    openConnections: () => sockets.size,
    [Symbol.dispose]() {
      for (const socket of sockets) socket.destroy();
      server.close();
      wayland.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return standIn;
}
