-- Assertions, and a model small enough to work out by hand.
local mien = require "mien"
local support = {}

-- Numbers, or lists of them.
function support.near(got, wanted, level)
  level = level or 2
  if type(wanted) ~= "table" then
    if not (type(got) == "number" and math.abs(got - wanted) < 1e-4) then
      error(("got %s, wanted %s"):format(tostring(got), wanted), level)
    end
    return
  end
  support.near(#got, #wanted, level + 1)
  for i = 1, #wanted do
    support.near(got[i], wanted[i], level + 1)
  end
end

function support.refused(words, call, ...)
  local ok, message = pcall(call, ...)
  if ok or not tostring(message):find(words, 1, true) then
    error(("wanted an error with %q, got %s"):format(words, ok and "none" or tostring(message)), 2)
  end
end

-- A triangle. "up" lifts its first vertex by 1, and "out" moves its second by 2 along x.
function support.mesh()
  return {
    positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0 },
    normals = { 0, 0, 1, 0, 0, 1, 0, 0, 1 },
    targets = {
      { name = "up", positions = { 0, 0, 1, 0, 0, 0, 0, 0, 0 } },
      { name = "out", vertices = { 2 }, positions = { 2, 0, 0 } },
    },
  }
end

-- The clip "rise" takes "up" from 0 to 1 in 2 seconds. "out" is 0.25 by default.
function support.model()
  return {
    meshes = { support.mesh() },
    groups = { { primitives = { { indices = { 1, 2, 3 }, material = 1 } },
                 target_names = { "up", "out" }, weights = { 0, 0.25 } } },
    materials = { { name = "skin" } },
    nodes = { { name = "root" }, { name = "face", parent = 1, group = 1 } },
    clips = { { name = "rise", curves = { { channels = { 1 }, times = { 0, 2 }, values = { 0, 1 } } } } },
  }
end

function support.instance(layers)
  return mien.model(support.model()):instance(layers)
end

function support.constant_clip(channel, value)
  return mien.clip { curves = { { channels = { channel }, times = { 0, 1 }, values = { value, value } } } }
end

-- An object that calls `action` when it is collected.
function support.finalizer(action)
  local make = rawget(_G, "newproxy")
  if not make then
    return setmetatable({}, { __gc = action })
  end
  local proxy = make(true)
  getmetatable(proxy).__gc = action
  return proxy
end

return support
