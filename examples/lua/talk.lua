-- Usage: lua talk.lua MODEL, for a model with a jawOpen target.
local mien = require "mien"

local model = mien.load(arg[1])
local face = model:instance()

local talk = mien.clip {
  name = "talk",
  curves = { { channels = { model:find_channels("jawOpen")[1] },
               times = { 0, 0.5, 1 }, values = { 0, 1, 0 } } },
}
face:play_anim(talk, mien.PLAYBACK_ONCE_FORWARD, {}, function(_, _, message)
  print(message.animation_id .. " is done")
end)

for _ = 1, 4 do
  face:update(0.25)
  local positions = face:deform().positions
  print(("jawOpen %.1f: %d vertices"):format(face:get("jawOpen"), #positions / 3))
end
