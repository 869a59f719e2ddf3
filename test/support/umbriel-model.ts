const EDGE = 10;
const GAP = 12;
const BORDER = 2;

export class Rejection extends Error {}

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** Umbriel's outputs, dynamic workspaces, scrolling layout and focus rules, with its default gaps. */
export class UmbrielModel {
  /** Most recently focused first. */
  windows = [];
  layers = [];
  outputs = [];
  /** The seat's window. */
  active = undefined;
  pointerOutput = undefined;
  overview = false;
  locked = false;
  backAndForth = false;
  private serial = 0;

  /** An output with `names` has those static workspaces. `panel` is the height of a bar along its top. */
  constructor(outputs) {
    for (const plan of outputs) {
      const output = {
        x: 0,
        y: 0,
        width: 1920,
        height: 1080,
        panel: 0,
        powered: true,
        ...plan,
        workspaces: [],
        serial: 0,
      };
      for (const name of output.names ?? [undefined]) this.addWorkspace(output, name);
      output.shown = output.workspaces[0];
      this.outputs.push(output);
    }
    this.pointerOutput = this.outputs[0];
  }

  get workspaces() {
    return this.outputs.flatMap((output) => output.workspaces);
  }

  /** What an action without a window id hits. */
  get target() {
    return this.pointerOutput.shown.remembered;
  }

  usable({ x, y, width, height, panel }) {
    return { x, y: y + panel, width, height: height - panel };
  }

  indexOf(workspace) {
    return workspace.output.workspaces.indexOf(workspace) + 1;
  }

  nameOf(workspace) {
    return workspace.name ?? String(this.indexOf(workspace));
  }

  on(workspace) {
    return this.windows.filter((window) => window.workspace === workspace);
  }

  window(id) {
    return this.windows.find((window) => window.id === id) ?? reject(`unknown window: ${id}`);
  }

  output(name) {
    return this.outputs.find((output) => output.name === name) ?? reject(`unknown output: ${name}`);
  }

  columnOf(window) {
    return window?.workspace.columns.find((column) => column.windows.includes(window));
  }

  open(appId, { workspace = this.pointerOutput.shown, ...fields } = {}) {
    const serial = ++this.serial;
    const id = serial.toString(16).padStart(32, "a");
    // Above any real pid, so that no process can be mistaken for it.
    const window = { id, appId, title: appId, pid: 5_000_000 + serial, minWidth: 0, workspace, ...fields };
    this.windows.push(window);
    this.attach(window);
    this.focus(window);
    return window;
  }

  close(window) {
    this.detach(window);
    this.windows.splice(this.windows.indexOf(window), 1);
    if (this.active === window) this.refocus(window.workspace.output);
    this.reconcile();
  }

  focus(window) {
    if (this.locked) return;
    this.activate(window.workspace);
    this.windows = [window, ...this.windows.filter((other) => other !== window)];
    window.workspace.remembered = window;
    this.active = this.layers.some((layer) => layer.exclusive) ? undefined : window;
  }

  /** A window focused while the overview is open is active, though it gets no keys. */
  setOverview(open) {
    this.overview = open;
    if (open) this.active = undefined;
    else this.refocus(this.pointerOutput);
  }

  switchTo(workspace) {
    const { output } = workspace;
    const goesBack = this.backAndForth && output.shown === workspace && output.workspaces.includes(output.previous);
    this.activate(goesBack ? output.previous : workspace);
    this.refocus(output);
    this.pointerOutput = output;
  }

  moveTo(window, workspace) {
    if (window.workspace !== workspace) {
      this.detach(window);
      if (window.float) window.float.x += workspace.output.x - window.workspace.output.x;
      window.workspace = workspace;
      if (!window.float) this.attach(window);
    }
    this.focus(window);
  }

  toggleFloating(window) {
    if (window.float) {
      window.float = undefined;
      window.pinned = false;
      this.attach(window);
      return;
    }
    const box = this.boxOf(window);
    const area = this.usable(window.workspace.output);
    this.removeFromColumn(window);
    const x = clamp(box.x + 50, area.x + BORDER, area.x + area.width - BORDER - box.width);
    const y = clamp(box.y + 50, area.y + BORDER, area.y + area.height - BORDER - box.height);
    window.float = { ...box, x, y };
  }

  moveColumn(window, step) {
    const column = this.columnOf(window);
    if (!column) return;
    const { columns } = window.workspace;
    const from = columns.indexOf(column);
    columns.splice(clamp(from + step, 0, columns.length - 1), 0, ...columns.splice(from, 1));
  }

  /** Trades places with the window `step` away in its column or, with `ring`, in the whole strip. */
  trade(window, step, ring) {
    const column = this.columnOf(window);
    if (!column) return;
    const line = ring ? window.workspace.columns.flatMap(({ windows }) => windows) : column.windows;
    const place = line.indexOf(window) + step;
    const other = ring ? line.at(place % line.length) : line[place];
    for (const each of other ? window.workspace.columns : []) {
      each.windows = each.windows.map((tile) => (tile === window ? other : tile === other ? window : tile));
    }
  }

  consume(window, step) {
    const column = this.columnOf(window);
    const neighbour = column && window.workspace.columns[window.workspace.columns.indexOf(column) + step];
    if (!neighbour) return;
    this.removeFromColumn(window);
    neighbour.windows.push(window);
  }

  /** False when the window has its column to itself already. */
  expel(window) {
    const column = this.columnOf(window);
    if (!column || column.windows.length < 2) return false;
    this.removeFromColumn(window);
    this.insertAfter(window, column);
    return true;
  }

  boxOf(window) {
    const { output, columns } = window.workspace;
    const full = window.fullscreen && { x: output.x, y: output.y, width: output.width, height: output.height };
    if (window.float) return full || window.float;
    const area = this.usable(output);
    const view = area.width - 2 * EDGE;
    const widths = columns.map(({ fraction, windows }) =>
      Math.max(Math.round(fraction * (view + GAP) - GAP), ...windows.map(({ minWidth }) => minWidth)),
    );
    const start = (index) => widths.slice(0, index).reduce((sum, width) => sum + width + GAP, 0);
    const slack = view - (start(widths.length) - GAP);
    const shown = columns.indexOf(this.columnOf(window.workspace.remembered));
    let { scroll } = window.workspace;
    if (shown >= 0) scroll = clamp(scroll, start(shown) + widths[shown] - view, start(shown));
    window.workspace.scroll = clamp(scroll, 0, -slack);
    const column = this.columnOf(window);
    const index = columns.indexOf(column);
    const pitch = (area.height - 2 * EDGE + GAP) / column.windows.length;
    const slot = {
      x: area.x + EDGE + start(index) + Math.max(0, Math.floor(slack / 2)) - window.workspace.scroll,
      y: area.y + EDGE + Math.round(pitch * column.windows.indexOf(window)),
      width: widths[index],
      height: Math.round(pitch) - GAP,
    };
    return full ? { ...full, x: slot.x, y: slot.y } : slot;
  }

  private activate(workspace) {
    const { output } = workspace;
    if (output.shown !== workspace) [output.previous, output.shown] = [output.shown, workspace];
    this.reconcile();
  }

  private refocus(output) {
    this.active = undefined;
    if (output.shown.remembered) this.focus(output.shown.remembered);
  }

  /** A dynamic output keeps exactly one empty workspace. */
  private reconcile() {
    for (const output of this.outputs.filter(({ names }) => !names)) {
      const empty = output.workspaces.filter((workspace) => this.on(workspace).length === 0);
      const kept = [output.shown, output.workspaces.at(-1)].find((workspace) => empty.includes(workspace));
      output.workspaces = output.workspaces.filter((workspace) => workspace === kept || !empty.includes(workspace));
      if (!kept) this.addWorkspace(output, undefined);
    }
  }

  private addWorkspace(output, name) {
    const id = `${output.name}:${++output.serial}`;
    output.workspaces.push({ id, name, output, columns: [], scroll: 0, layout: "scrolling" });
  }

  private attach(window) {
    this.insertAfter(window, this.columnOf(window.workspace.remembered) ?? window.workspace.columns.at(-1));
  }

  private insertAfter(window, column) {
    const { columns } = window.workspace;
    columns.splice(columns.indexOf(column) + 1, 0, { windows: [window], fraction: 0.5 });
  }

  private detach(window) {
    const { workspace } = window;
    this.removeFromColumn(window);
    if (workspace.remembered === window) workspace.remembered = this.on(workspace).find((other) => other !== window);
  }

  private removeFromColumn(window) {
    const { workspace } = window;
    for (const column of workspace.columns) column.windows = column.windows.filter((other) => other !== window);
    workspace.columns = workspace.columns.filter(({ windows }) => windows.length > 0);
  }
}

export function reject(reason) {
  throw new Rejection(reason);
}
