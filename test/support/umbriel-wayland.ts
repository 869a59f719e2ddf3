import { createServer } from "node:net";

const FIRST_OUTPUT_GLOBAL = 10;
const FIRST_SERVER_ID = 0xff000000;

/** Numbers are 32-bit words, strings are strings, and lists are arrays of words. */
function encode(value) {
  if (typeof value === "number") return Buffer.from(Uint32Array.of(value).buffer);
  const bytes = typeof value === "string" ? Buffer.from(`${value}\0`) : Buffer.concat(value.map(encode));
  return Buffer.concat([encode(bytes.length), bytes, Buffer.alloc(-bytes.length & 3)]);
}

/** One Wayland client's view of the model, through wl_output, xdg-output and ext-workspace. */
function serveClient(socket, model) {
  /** Request handlers by object id. */
  const objects = new Map();
  const outputs = new Map();
  const groups = new Map();
  const handles = new Map();
  let manager = 0;
  let nextId = FIRST_SERVER_ID;

  function send(id, opcode, ...args) {
    const body = Buffer.concat(args.map(encode));
    socket.write(Buffer.concat([encode(id), encode(((body.length + 8) << 16) | opcode), body]));
  }

  function announce(opcode) {
    send(manager, opcode, nextId);
    return nextId++;
  }

  function publish() {
    if (!manager) return;
    for (const [workspace, handle] of handles) {
      if (model.workspaces.includes(workspace)) continue;
      send(groups.get(workspace.output), 4, handle);
      send(handle, 5);
      handles.delete(workspace);
    }
    for (const workspace of model.workspaces) {
      if (!handles.has(workspace)) {
        handles.set(workspace, announce(1));
        send(handles.get(workspace), 0, workspace.id);
        send(groups.get(workspace.output), 3, handles.get(workspace));
      }
      send(handles.get(workspace), 1, model.nameOf(workspace));
      send(handles.get(workspace), 2, [model.indexOf(workspace) - 1]);
      send(handles.get(workspace), 3, Number(workspace.output.shown === workspace));
    }
    send(manager, 2);
  }

  function bindOutput(id, output) {
    outputs.set(id, output);
    send(id, 0, 0, 0, 0, 0, 0, "Stand-in", "Monitor", 0);
    send(id, 1, 1, output.width, output.height, 59_940);
    send(id, 3, 1);
    send(id, 4, output.name);
    send(id, 5, `Stand-in ${output.name}`);
    send(id, 2);
    if (manager) send(groups.get(output), 1, id);
  }

  function xdgOutput(opcode, [id, outputId]) {
    if (opcode !== 1) return;
    const { x, y, width, height, name } = outputs.get(outputId);
    send(id, 0, x, y);
    send(id, 1, width, height);
    send(id, 3, name);
    send(outputId, 2);
  }

  function bindWorkspaces(id) {
    manager = id;
    for (const output of model.outputs) groups.set(output, announce(0));
    for (const [outputId, output] of outputs) send(groups.get(output), 1, outputId);
    publish();
  }

  function bind(_opcode, words) {
    const [global, id] = [words[0], words.at(-1)];
    if (global === 1) objects.set(id, xdgOutput);
    else if (global === 2) bindWorkspaces(id);
    else bindOutput(id, model.outputs[global - FIRST_OUTPUT_GLOBAL]);
  }

  objects.set(1, (opcode, [id]) => {
    if (opcode === 0) {
      send(id, 0, 0);
      send(1, 1, id);
      return;
    }
    objects.set(id, bind);
    send(id, 0, 1, "zxdg_output_manager_v1", 3);
    send(id, 0, 2, "ext_workspace_manager_v1", 1);
    for (const index of model.outputs.keys()) send(id, 0, FIRST_OUTPUT_GLOBAL + index, "wl_output", 4);
  });

  let unread = Buffer.alloc(0);
  socket.on("data", (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= 8 && unread.length >= unread.readUInt16LE(6)) {
      const [id, header, ...words] = new Uint32Array(
        Uint8Array.from(unread.subarray(0, unread.readUInt16LE(6))).buffer,
      );
      unread = unread.subarray(header >>> 16);
      objects.get(id)?.(header & 0xffff, words);
    }
  });
  return publish;
}

export async function serveWayland(path, model) {
  const clients = new Map();
  const server = createServer((socket) => {
    clients.set(socket, serveClient(socket, model));
    socket.on("error", () => {}).on("close", () => clients.delete(socket));
  });
  await new Promise((resolve) => server.listen(path, resolve));
  return {
    publish() {
      for (const publish of clients.values()) publish();
    },
    close() {
      for (const socket of clients.keys()) socket.destroy();
      server.close();
    },
  };
}
