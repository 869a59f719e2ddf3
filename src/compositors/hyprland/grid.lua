-- Run inside Hyprland to give one workspace a layout of fixed cells. `plan` is defined just before this text:
-- name, workspace, previous (the layout to go back to), master, columns, rows, and cells (window ids or false).
local cell_of, last_order = {}, {}
for cell, id in ipairs(plan.cells) do
  if id then cell_of[id] = cell end
end

local function id_of(window)
  local id = window and window.stable_id or ""
  return type(id) == "number" and string.format("%x", id) or id
end

local function holds_a_known_window()
  for _, window in ipairs(hl.get_workspace_windows(plan.workspace) or {}) do
    if cell_of[id_of(window)] then return true end
  end
end

-- Windows keep their cells, and a newcomer takes the first free one. Returns the last cell in use.
local function assign(order)
  -- Hyprland swaps windows by exchanging their places in the list, so the cells stay with the places.
  if #order == #last_order then
    local cells = {}
    for place, id in ipairs(last_order) do cells[place] = cell_of[id] end
    for place, id in ipairs(order) do cell_of[id] = cells[place] end
  end
  last_order = order
  local taken, newcomers, last = {}, {}, 0
  for _, id in ipairs(order) do
    local cell = cell_of[id]
    if cell and not taken[cell] then taken[cell] = true else table.insert(newcomers, id) end
  end
  local free = 1
  for _, id in ipairs(newcomers) do
    while taken[free] do free = free + 1 end
    cell_of[id], taken[free] = free, true
  end
  for cell in pairs(taken) do last = math.max(last, cell) end
  return last
end

-- A cell's place along each axis: its index from 0, and how many tracks the axis has.
local function tracks_of(cell, last)
  if not plan.master then
    local rows = math.max(plan.rows, math.ceil(last / plan.columns))
    return { x = { (cell - 1) % plan.columns, plan.columns }, y = { (cell - 1) // plan.columns, rows } }
  end
  local stack = math.max(#plan.cells, last) - 1
  if cell == 1 then return { x = { 0, stack > 0 and 2 or 1 }, y = { 0, 1 } } end
  return { x = { 1, 2 }, y = { cell - 2, stack } }
end

local SMALLEST_TRACK = 60
local shifts = { x = {}, y = {} }
local context, last_cell

local function line_at(axis, line, count)
  local shift = line > 0 and line < count and shifts[axis][line] or 0
  return context.area[axis] + context.area[axis == "x" and "w" or "h"] * line / count + shift
end

local function span(axis, index, count)
  local start = line_at(axis, index, count)
  return start, line_at(axis, index + 1, count) - start
end

local function lay_out()
  local order = {}
  for place, target in ipairs(context.targets) do order[place] = id_of(target.window) end
  last_cell = assign(order)
  for place, target in ipairs(context.targets) do
    local tracks, box = tracks_of(cell_of[order[place]], last_cell), {}
    box.x, box.w = span("x", table.unpack(tracks.x))
    box.y, box.h = span("y", table.unpack(tracks.y))
    target:place(box)
  end
end

-- Hyprland passes no resize on to a Lua layout, so the server calls this.
umbriel_mcp_move_edge = umbriel_mcp_move_edge or {}
umbriel_mcp_move_edge[plan.workspace] = function(id, axis, leading, outwards)
  local index, count = table.unpack(tracks_of(cell_of[id], last_cell)[axis])
  local line = leading and index or index + 1
  if line == 0 or line == count then error("that edge is the edge of the grid; try the opposite one", 0) end
  local now = line_at(axis, line, count)
  local lowest, highest = line_at(axis, line - 1, count) + SMALLEST_TRACK, line_at(axis, line + 1, count) - SMALLEST_TRACK
  local wanted = math.min(math.max(now + (leading and -outwards or outwards), lowest), highest)
  shifts[axis][line] = (shifts[axis][line] or 0) + wanted - now
  lay_out()
end

hl.layout.register(plan.name, {
  recalculate = function(given)
    -- The rule outlives the workspace, and must not squeeze the windows that open there later.
    if not holds_a_known_window() then select_layout(plan.workspace, plan.previous or hl.get_config("general.layout")) end
    context = given
    lay_out()
  end,
})
select_layout(plan.workspace, plan.name)
