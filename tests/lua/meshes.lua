local mien = require "mien"
local support = require "support"
local near = support.near

local mesh = mien.mesh(support.mesh())
local job = { weights = { 0.5, -1 } }
local posed = { 0, 0, 0.5, -1, 0, 0, 0, 1, 0 }
near(mesh:deform(job).positions, posed)
near(mesh:deform().normals, support.mesh().normals)
near(mesh:vertex(2, job).position, { -1, 0, 0 })
near(mien.open_mesh(mesh:bytes()):deform(job).positions, posed)
near(mesh:deform({ weights = job.weights, first = 2, count = 1 }).positions, { -1, 0, 0 })
assert(mesh:deform({ attributes = { "normals" } }).positions == nil)
assert(mesh:bounds(job).min[1] <= -1 and mesh:bounds(job).max[3] >= 0.5)
assert(mesh:error_bound(job) > 0 and mesh:error_bound(job, "positions") < 1e-4)
for _, kernel in ipairs((mien.kernels())) do
  near(mesh:deform({ weights = job.weights, kernel = kernel }).positions, posed)
end

-- Floats as bytes go out and come back in.
local packed = mesh:deform({ weights = job.weights, packed = true }).positions
assert(#packed == 36)
near(mien.mesh({ positions = packed }):base(), posed)

local info = mesh:describe()
assert(info.vertex_count == 3 and info.target_count == 2 and info.has_normals and not info.has_colors)
assert(mesh:target("out").index == 2 and mesh:target(2).positions.moved == 1)
near(mesh:deltas("out"), { 0, 0, 0, 2, 0, 0, 0, 0, 0 })
assert(mesh:base("colors") == nil)

local batch = mien.deform_batch { { mesh = mesh, weights = job.weights }, { instance = support.instance() } }
near(batch[1].positions, posed)
near(batch[2].positions[4], 1.5)

local function moved_by(x)
  return { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1 }
end
near(mesh:vertex(1, { transform = moved_by(3) }).position, { 3, 0, 0 })

local skinned = mien.mesh {
  positions = { 0, 0, 0 }, influence_count = 2, joints = { 1, 2 }, joint_weights = { 0.75, 0.25 },
  targets = { { whole_shape = true, positions = { 0, 1, 0 } } }, tolerance = 0,
}
local joints = moved_by(0)
for i, value in ipairs(moved_by(8)) do
  joints[16 + i] = value
end
near(skinned:deform({ weights = { 1 }, joints = joints }).positions, { 2, 1, 0 })
near(select(2, skinned:influences()), { 0.75, 0.25 })

-- Level of detail drops the move of 0.01 and keeps that of 2.
near(mesh:pose({ weights = { 0.01, 1 }, detail = mesh:detail(), distance = 0.1 }).weights, { 0, 1 })
local coarse = mien.mesh { positions = { 0, 0, 0 }, targets = { { name = "out", positions = { 1, 0, 0 } } } }
local model = mien.model(support.model())
near(model:instance():deform({ detail = coarse:detail(model:mesh()) }).positions, { 0.25, 0, 0 })

local described = model:describe()
assert(described.nodes[2].parent == 1 and described.nodes[1].parent == nil)
assert(described.clips[1].name == "rise" and described.mesh_count == 1 and #described.skins == 0)
near(described.groups[1].primitives[1].indices, { 1, 2, 3 })
assert(model:parts()[1].node == 2 and model:channels()[2].default_value == 0.25)
assert(model:find_node("face") == 2 and model:find_node("tail") == nil)
near(model:find_channels("out"), { 2 })
near(model:clip("rise"):sample(0.5), { 0.25 })
assert(model:clip(1):duration() == 2 and model:clip(1):name() == "rise")
near(mien.clip(model:clip(1):describe()):sample(1), { 0.5 })
near(mien.load_memory(model:bytes()):mesh(1):deform(job).positions, posed)

-- Lifting the first vertex by 1 tilts the triangle's normal to (1, 1, 1).
local turned = model:normals():deform { { mesh = model:mesh(), weights = { 1 } } }
near(turned[1].normals[1], 3 ^ -0.5)
near(mesh:normals({ 1, 2, 3 }):deform({ { mesh = mesh, weights = { 1 } } })[1].normals, turned[1].normals)

local leader, follower = model:instance(), model:instance()
leader:set("up", 0.5)
model:link(model):apply(leader, follower)
near(follower:deform().positions[3], 0.5)
