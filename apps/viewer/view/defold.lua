-- The part of Defold's API that scripts for morph weights use, over one mien instance. It returns
-- the events that the viewer sends.
-- luacheck: std lua54, globals go hash loadstring math model msg table unpack vmath window

local user_script, mien, instance, get_window_size, script_path = ...

local self = {}
local has_focus, window_listener = false, nil
local inbox = {}
local pointer = {x = 0, y = 0}

local function call(name, ...)
    local handler = rawget(_G, name)
    if handler then
        return handler(self, ...)
    end
end

io.stdout:setvbuf("line")
package.path = script_path:gsub("[^/]*$", "", 1) .. "?.lua;" .. package.path

-- Defold runs Lua 5.1.
unpack, loadstring = table.unpack, load
math.atan2 = math.atan
function math.pow(x, y) return x ^ y end
function table.getn(list) return #list end

-- A hash is the string itself, so the two compare equal and both name a clip.
function hash(text) return text end

vmath = {}
function vmath.lerp(t, from, to) return from + t * (to - from) end
function vmath.clamp(value, low, high) return math.max(low, math.min(high, value)) end

msg = {}
function msg.url(text) return text or "#" end

function msg.post(receiver, message_id, message)
    if message_id == "acquire_input_focus" or message_id == "release_input_focus" then
        has_focus = message_id == "acquire_input_focus"
    elseif receiver == "." or receiver == "#" then
        inbox[#inbox + 1] = {message_id, message or {}, "#"}
    end
end

window = {get_size = get_window_size}
for _, name in ipairs {"FOCUS_GAINED", "FOCUS_LOST", "RESIZED", "POINTER_LEFT"} do
    window["WINDOW_EVENT_" .. name] = "WINDOW_EVENT_" .. name
end
function window.set_listener(listener) window_listener = listener end

-- There is one model, so every URL means that one.
local function addressed(url)
    if type(url) ~= "string" then
        error('the first argument must be a URL, such as "#model", not a ' .. type(url))
    end
    return instance
end

model = {}
function model.set_blend_weights(url, list) instance.set_blend_weights(addressed(url), list) end
function model.get_blend_weights(url) return instance.get_blend_weights(addressed(url)) end
function model.cancel(url) instance.cancel(addressed(url)) end

function model.play_anim(url, clip, playback, properties, on_complete)
    instance.play_anim(addressed(url), clip, playback, properties, function(_, message_id, message)
        if on_complete then
            on_complete(self, message_id, message, url)
        else
            call("on_message", message_id, message, url)
        end
    end)
end

go = {}
for name, value in pairs(mien) do
    if name:find("^PLAYBACK_") then
        go[name] = value
    end
end
function go.property(name, default) self[name] = default end

local properties = {animation = true, cursor = true, playback_rate = true}

local function accessor(verb, property)
    return properties[property] and instance[verb .. "_" .. property]
        or error(("cannot %s the property %s"):format(verb, property))
end
function go.get(url, property) return accessor("get", property)(addressed(url)) end
function go.set(url, property, value) accessor("set", property)(addressed(url), value) end

local events = {}

function events.start()
    user_script()
    call("init")
end

function events.update(seconds)
    local messages = inbox
    inbox = {}
    for _, message in ipairs(messages) do
        call("on_message", table.unpack(message))
    end
    call("update", seconds)
end

function events.animated()
    return instance:dispatch()
end

local function with_pointer(action, dx, dy)
    action.x, action.y, action.dx, action.dy = pointer.x, pointer.y, dx, dy
    action.screen_x, action.screen_y = pointer.x, pointer.y
    action.screen_dx, action.screen_dy = dx, dy
    return action
end

function events.pointer(x, y, dx, dy)
    pointer.x, pointer.y = x, y
    local action = {value = 0, pressed = false, released = false, repeated = false}
    return has_focus and call("on_input", nil, with_pointer(action, dx, dy))
end

function events.action(name, value, from_pointer)
    local pressed = value == 1
    local action = {value = value, pressed = pressed, released = not pressed, repeated = pressed}
    local action_id = name:lower():gsub("return", "enter"):gsub("escape", "esc")
    if from_pointer == 1 then
        with_pointer(action, 0, 0)
    end
    return has_focus and call("on_input", action_id, action)
end

function events.window(event, width, height)
    if window_listener then
        window_listener(self, event, {width = width, height = height})
    end
end

function events.stop()
    call("final")
end

return events
