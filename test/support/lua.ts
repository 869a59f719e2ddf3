/** Runs `source` in a real Lua and returns what it wrote. */
export function runLua(source) {
  const lua = Bun.which("lua5.4") ?? "lua";
  const { stdout, stderr, exitCode } = Bun.spawnSync([lua, "-"], { stdin: Buffer.from(source) });
  if (exitCode !== 0) throw new Error(stderr.toString());
  return stdout.toString();
}

/** Defines `json(value)`, and an `hl` whose every function only writes a line: a JSON array of its name and arguments. */
export const RECORDING_HL = String.raw`
function json(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
  elseif type(value) == "function" then
    return "null"
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local parts = {}
  for index, item in ipairs(value) do parts[index] = json(item) end
  if #parts > 0 then return "[" .. table.concat(parts, ",") .. "]" end
  for key, item in pairs(value) do table.insert(parts, json(key) .. ":" .. json(item)) end
  return "{" .. table.concat(parts, ",") .. "}"
end
local function recorder(path)
  return setmetatable({}, {
    __index = function(_, key) return recorder(path .. "." .. key) end,
    __call = function(_, ...) print(json({ path, ... })) end,
  })
end
hl = recorder("hl")
rawset(hl, "dispatch", function() end)
rawset(hl, "get_config", function() return "dwindle" end)
`;

/** The calls of `hl` that `source` makes, each as `[name, ...args]`. */
export function callsOf(source) {
  const lines = runLua(RECORDING_HL + source).split("\n");
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}
