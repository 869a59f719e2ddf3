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

local function part(area, column, columns, row, rows)
  return { x = area.x + area.w * column / columns, y = area.y + area.h * row / rows, w = area.w / columns, h = area.h / rows }
end

local function box_of(area, cell, last)
  if not plan.master then
    local rows = math.max(plan.rows, math.ceil(last / plan.columns))
    return part(area, (cell - 1) % plan.columns, plan.columns, (cell - 1) // plan.columns, rows)
  end
  local stack = math.max(#plan.cells, last) - 1
  if cell == 1 then return part(area, 0, stack > 0 and 2 or 1, 0, 1) end
  return part(area, 1, 2, cell - 2, stack)
end

hl.layout.register(plan.name, {
  recalculate = function(context)
    -- The rule outlives the workspace, and must not squeeze the windows that open there later.
    if not holds_a_known_window() then select_layout(plan.workspace, plan.previous or hl.get_config("general.layout")) end
    local order = {}
    for place, target in ipairs(context.targets) do order[place] = id_of(target.window) end
    local last = assign(order)
    for place, target in ipairs(context.targets) do target:place(box_of(context.area, cell_of[order[place]], last)) end
  end,
})
select_layout(plan.workspace, plan.name)
