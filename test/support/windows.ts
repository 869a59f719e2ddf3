import { afterAll, afterEach, beforeAll } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { environmentOf } from "../../src/base/processes";
import { connect, ROOT } from "./client";
import { COMPOSITOR, startDesktop } from "./desktop";
import { openFoot, openWindow, textOf } from "./programs";
import { until } from "./until";

export const MAIN = { x: 0, y: 0, width: 1920, height: 1080 };
export const SIDE = { x: -1280, y: 0, width: 1280, height: 720 };

/** Whether the tests run on an Umbriel too early to have this action. */
export function lacks(action) {
  if (COMPOSITOR !== "umbriel") return false;
  const help = Bun.spawnSync([process.env.UMBRIEL_BIN, "msg", "--help"]).stdout.toString();
  return !help.split(/[\s:]/).includes(action);
}

/** One desktop with two outputs and one client for a whole file. Each test starts with no window, on the main output. */
export function sharedDesktop({ config = {}, compositor = COMPOSITOR, prepare = (_desktop) => {} } = {}) {
  const shared = {
    desktop: undefined,
    client: undefined,
    /** The names of the outputs MAIN and SIDE. */
    main: "",
    side: "",
    windows: () => shared.client.json("list_windows"),
    seen: async ({ id }) => (await shared.windows()).find((window) => window.id === id),
    workspaces: () => shared.client.json("list_workspaces"),
    focusedWorkspace: async () => (await shared.workspaces()).find(({ focused }) => focused),
    /** Opens a terminal for each app id, in turn. */
    async open(...appIds) {
      const windows = [];
      for (const appId of appIds) {
        const window = await openFoot(shared.desktop, shared.client, "sleep 1000", { appId });
        await until(async () => (await shared.seen(window)).has_keyboard_focus);
        windows.push(window);
      }
      return windows;
    },
    openStubborn(mode) {
      const argv = ["/usr/bin/python3", join(ROOT, "test/programs/stubborn-window.py"), mode];
      return openWindow(shared.desktop, shared.client, argv, ({ title }) => title === "Draft");
    },
    /** Shows the first workspace of an output. */
    async goTo(output) {
      const [{ name }] = (await shared.workspaces()).filter((workspace) => workspace.output === output);
      await shared.client.ok("switch_workspace", { workspace: name, output });
    },
  };
  beforeAll(async () => {
    shared.desktop = await startDesktop({ outputs: [MAIN, SIDE], config, compositor });
    await prepare(shared.desktop);
    shared.client = await connect(shared.desktop.env);
    const outputs = await shared.client.json("list_outputs");
    [shared.main, shared.side] = [MAIN, SIDE].map(({ x }) => outputs.find(({ position }) => position.x === x).name);
    await shared.goTo(shared.main);
  });
  afterEach(async () => {
    await until(async () => {
      killPrograms(shared.desktop);
      return (await shared.windows()).length === 0;
    });
    await shared.goTo(shared.main);
  });
  afterAll(async () => {
    await shared.client?.close();
    await shared.desktop?.stop();
  });
  return shared;
}

/** Only programs whose runtime folder is this desktop's own. */
function killPrograms({ folder }) {
  for (const pid of readdirSync("/proc").map(Number).filter(Boolean)) {
    try {
      const isProgram = /^(foot|python3)/.test(textOf(`/proc/${pid}/comm`));
      if (isProgram && environmentOf(pid).XDG_RUNTIME_DIR === folder) process.kill(pid, "SIGKILL");
    } catch {
      // It has exited meanwhile.
    }
  }
}

/** The cell of a `columns` by `rows` grid on `area` that holds the window's middle, as [row, column] from 1. */
export function cellOf({ x, y, w, h }, columns, rows, area = MAIN) {
  const row = Math.ceil(((y + h / 2 - area.y) / area.height) * rows);
  return [row, Math.ceil(((x + w / 2 - area.x) / area.width) * columns)];
}
