// Each era's replies. `mid` stands for a build from September 2026: it has workspaces and pids, but no `outputs`.

function windowReply(model, window, era) {
  const { x, y, width: w, height: h } = model.boxOf(window);
  const { workspace } = window;
  const early = {
    active: model.active === window && !model.locked,
    app_id: window.appId,
    floating: Boolean(window.float),
    focused: workspace.remembered === window,
    id: window.id,
    title: window.title,
    urgent: false,
    workspace: workspace.id,
    xwayland: false,
    ...{ x, y, w, h },
  };
  if (era === "early") return early;
  if (era === "mid") return { ...early, pid: window.pid };
  const column = model.columnOf(window);
  return {
    ...early,
    pid: window.pid,
    output: workspace.output.name,
    scratchpad: "",
    parent: "",
    visible: Boolean(window.pinned) || workspace.output.shown === workspace,
    fullscreen: Boolean(window.fullscreen),
    pinned: Boolean(window.pinned),
    minimized: false,
    column: workspace.columns.indexOf(column),
    row: column?.windows.indexOf(window) ?? -1,
    region: null,
  };
}

function workspaceReply(model, workspace) {
  const { id, output, layout } = workspace;
  const active = output.shown === workspace;
  return {
    id,
    name: model.nameOf(workspace),
    named: workspace.name !== undefined,
    index: model.indexOf(workspace),
    output: output.name,
    active,
    focused: active && model.pointerOutput === output,
    layout,
    occupied: model.on(workspace).length > 0,
  };
}

function outputReply(model, output) {
  const { name, x, y, width, height, powered } = output;
  return {
    name,
    description: `Stand-in ${name}`,
    config_name: `Stand-in Monitor ${name}`,
    enabled: true,
    powered,
    focused: model.pointerOutput === output,
    active_workspace: output.shown.id,
    position: { x, y },
    logical_size: { width, height },
    usable_area: model.usable(output),
    scale: 1,
    transform: "normal",
    modes: [{ width, height, refresh_mhz: 59_940, preferred: true, current: true }],
  };
}

function layerReply({ namespace, output, exclusive = false, box: { x, y, width: w, height: h } }, era) {
  const early = { layer: "overlay", namespace, output, mapped: true };
  return era === "typed" ? { ...early, x, y, w, h, focused: exclusive } : early;
}

/** The queries that `era` has, by name. */
export function queries(model, era) {
  return {
    windows: () => model.windows.map((window) => windowReply(model, window, era)),
    layers: () => model.layers.map((layer) => layerReply(layer, era)),
    ...(era !== "early" && {
      workspaces: () => model.workspaces.map((workspace) => workspaceReply(model, workspace)),
      submap: () => null,
    }),
    ...(era === "typed" && { outputs: () => model.outputs.map((output) => outputReply(model, output)) }),
  };
}

/** The event families that `era` has, in the order in which a subscription opens. */
export function families(model, era) {
  const { layers, outputs, ...others } = queries(model, era);
  return { overview: () => ({ open: model.overview }), ...others, ...(era === "typed" && { layers, outputs }) };
}
