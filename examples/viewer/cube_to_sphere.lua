-- The pointer blends a cube, at the window's left edge, into a sphere, at its right.
--   mien view builtin:cube --script examples/viewer/cube_to_sphere.lua
-- luacheck: globals init on_input final, read globals go model msg vmath window

local function take_control(self, roundness)
    if not self.in_control then
        model.cancel("#model")
        self.in_control = true
    end
    model.set_blend_weights("#model", {roundness})
end

local function hand_back(self)
    if self.in_control then
        model.set_blend_weights("#model", nil)
        if self.clip then
            model.play_anim("#model", self.clip, go.PLAYBACK_LOOP_FORWARD)
        end
        self.in_control = false
    end
end

function init(self)
    self.clip = go.get("#model", "animation")
    take_control(self, 0)
    msg.post(".", "acquire_input_focus")
    window.set_listener(function(_, event)
        if event == window.WINDOW_EVENT_POINTER_LEFT then
            hand_back(self)
        end
    end)
end

function on_input(self, _, action)
    if action.screen_x then
        local width = window.get_size()
        take_control(self, vmath.clamp(action.screen_x / (width - 1), 0, 1))
    end
end

function final(self)
    hand_back(self)
    msg.post(".", "release_input_focus")
end
