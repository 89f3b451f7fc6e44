/* What the glTF reader makes of good files. */
#include "gltf_sample.h"

#include <stdio.h>

static const mien_model_desc *load_changed(sample *s, const char *changes) {
    sample_change(s, changes);
    return sample_load(s);
}

TEST(the_sample_poses_as_worked_out_by_hand) {
    sample *s = sample_create();
    mien_bytes glb = sample_glb(s);
    mien_model *model = mien_model_load_memory(
        glb.data, glb.size, &(mien_load_options){.tolerance = &(float){0}}, &s->error);
    assert_ok(model, s->error);
    mien_instance *instance = mien_instance_create(model, NULL, NULL);
    assert_true(
        mien_instance_sample(instance, mien_model_find_clip(model, "talk", NULL), 0.5F, NULL));
    assert_true(mien_instance_update(instance, NULL));
    float positions[12];
    mien_job job = mien_instance_job(instance, 0);
    job.positions.data = positions;
    job.positions.count = 4;
    assert_ok(mien_deform(&job, &s->error), s->error);
    assert_floats(positions, FLOATS(0, 2, 0.5F, 1, 2, 0.5F, 0, 3, 0.5F, 1.5F, 3, 0.5F));
    mien_instance_destroy(instance);
    mien_model_destroy(model);
    sample_destroy(s);
}

TEST(every_component_type_is_read_plain_and_normalized) {
    const struct {
        mien_gltf_component component;
        const void *data;
        float plain[2], normalized[2];
    } rows[] = {
        {MIEN_GLTF_INT8, (const int8_t[8]){-128, 127}, {-128, 127}, {-1, 1}},
        {MIEN_GLTF_UINT8, (const uint8_t[8]){51, 255}, {51, 255}, {0.2F, 1}},
        {MIEN_GLTF_INT16, (const int16_t[8]){-32768, 32767}, {-32768, 32767}, {-1, 1}},
        {MIEN_GLTF_UINT16, (const uint16_t[8]){13107, 65535}, {13107, 65535}, {0.2F, 1}},
        {MIEN_GLTF_INT32, (const int32_t[8]){-70000, 1}, {-70000, 1}, {-70000, 1}},
        {MIEN_GLTF_UINT32, (const uint32_t[8]){70000, 1}, {70000, 1}, {70000, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sample *s = sample_create();
        sample_accessor(s, rows[i].component, 2, rows[i].data,
                        8 * mien_gltf_component_size(rows[i].component));
        const mien_mesh_desc *mesh = load_changed(s, PRIMITIVE "attributes/TEXCOORD_0=12;" PRIMITIVE
                                                               "targets/0/TEXCOORD_0=12")
                                         ->meshes;
        assert_floats(mesh->texcoords.data, rows[i].plain, 2);
        assert_floats(delta_at(mesh->targets[0].texcoords, 2, 0), rows[i].plain, 2);
        mesh = load_changed(s, "accessors/12/normalized=true")->meshes;
        assert_floats(mesh->texcoords.data, rows[i].normalized, 2);
        sample_destroy(s);
    }
}

TEST(strided_and_unaligned_arrays_are_packed) {
    sample *s = sample_create();
    unsigned char bytes[66] = {0};
    memcpy(bytes + 2, (const float[16]){1, 2, 3, 99, 4, 5, 6, 99}, 64);
    sample_view(s, bytes, sizeof bytes);
    const mien_model_desc *desc =
        load_changed(s, "accessors/0/bufferView=14;accessors/0/byteOffset=2");
    assert_floats(desc->meshes->positions.data, FLOATS(1, 2, 3, 99, 4, 5));
    desc = load_changed(s, "bufferViews/14/byteStride=16");
    assert_floats(desc->meshes->positions.data, FLOATS(1, 2, 3, 4, 5, 6));
    assert_int_equal(desc->meshes->positions.stride, 0);
    sample_destroy(s);
}

TEST(sparse_targets_stay_lists_and_mostly_zero_ones_become_lists) {
    sample *s = sample_create();
    sample_accessor(s, MIEN_GLTF_INT16, 3, (const int16_t[12]){[7] = -3}, 24);
    sample_accessor(s, MIEN_GLTF_INT8, 3, (const int8_t[12]){0}, 12);
    const mien_target *targets =
        load_changed(s, PRIMITIVE "targets/0={'POSITION':12,'NORMAL':13}")->meshes->targets;
    assert_int_equal(targets[0].positions.count, 1);
    assert_floats(delta_at(targets[0].positions, 3, 2), FLOATS(0, -3, 0));
    assert_null(targets[0].normals.data);
    assert_int_equal(targets[1].positions.count, 1);
    assert_floats(delta_at(targets[1].positions, 3, 3), FLOATS(2, 0, 0));
    sample_destroy(s);
}

TEST(sparse_values_replace_those_of_a_view) {
    sample *s = sample_create();
    const mien_mesh_desc *mesh =
        load_changed(s, "accessors/5/bufferView=4;" PRIMITIVE "attributes/NORMAL=5")->meshes;
    assert_floats(delta_at(mesh->targets[1].positions, 3, 2), FLOATS(0, 0, 1));
    assert_floats(delta_at(mesh->targets[1].positions, 3, 3), FLOATS(2, 0, 0));
    assert_floats(mesh->normals.data, FLOATS(0, 0, 1, 0, 0, 1, 0, 0, 1, 2, 0, 0));
    sample_destroy(s);
}

TEST(sparse_indices_out_of_order_are_sorted) {
    sample *s = sample_create();
    sample_view(s, (const uint32_t[]){3, 1, 3}, 12);
    mien_deltas deltas = load_changed(s, "accessors/5/sparse={'count':3,'values':{'bufferView':0},"
                                         "'indices':{'bufferView':14,'componentType':5125}}")
                             ->meshes->targets[1]
                             .positions;
    assert_warned(s, "do not ascend");
    assert_memory_equal(deltas.vertices, ((const uint32_t[]){1, 3}), 8);
    assert_floats(deltas.data, FLOATS(1, 0, 0, 0, 1, 0));
    sample_destroy(s);
}

TEST(colours_gain_an_alpha_that_targets_leave_alone) {
    sample *s = sample_create();
    const mien_mesh_desc *mesh =
        load_changed(s, PRIMITIVE "attributes/COLOR_0=1;" PRIMITIVE "targets/0/COLOR_0=4")->meshes;
    assert_floats(mesh->colors.data, FLOATS(0, 0, 1, 1, 0, 0, 1, 1));
    assert_floats(delta_at(mesh->targets[0].colors, 4, 1), FLOATS(0, 0, 1, 0));
    assert_floats(delta_at(mesh->targets[0].positions, 3, 1), FLOATS(0, 0, 1));
    sample_destroy(s);
}

TEST(sets_of_influences_are_joined) {
    sample *s = sample_create();
    sample_accessor(s, MIEN_GLTF_UINT16, 4, (const uint16_t[16]){[5] = 1}, 32);
    sample_accessor(s, MIEN_GLTF_UINT8, 4, (const uint8_t[16]){[5] = 51}, 16);
    const mien_mesh_desc *mesh =
        load_changed(s, "skins/0={'joints':[1,0]};" PRIMITIVE "attributes/JOINTS_1=12;" PRIMITIVE
                        "attributes/WEIGHTS_1=13")
            ->meshes;
    assert_int_equal(mesh->influence_count, 8);
    assert_int_equal(((const uint16_t *)mesh->joints.data)[13], 1);
    assert_floats((const float *)mesh->joint_weights.data + 8, FLOATS(1, 0, 0, 0, 0, 0.2F, 0, 0));
    sample_destroy(s);
}

TEST(strips_fans_and_loops_become_lists) {
    static const struct {
        const char *changes;
        mien_topology topology;
        size_t count;
        uint32_t indices[8];
    } rows[] = {
        {PRIMITIVE "mode=0", MIEN_POINTS, 6, {0, 1, 2, 2, 1, 3}},
        {PRIMITIVE "mode=1", MIEN_LINES, 6, {0, 1, 2, 2, 1, 3}},
        {PRIMITIVE "mode=2;" PRIMITIVE "indices=", MIEN_LINES, 8, {0, 1, 1, 2, 2, 3, 3, 0}},
        {PRIMITIVE "mode=3;" PRIMITIVE "indices=", MIEN_LINES, 6, {0, 1, 1, 2, 2, 3}},
        {PRIMITIVE "mode=5;" PRIMITIVE "indices=", MIEN_TRIANGLES, 6, {0, 1, 2, 1, 3, 2}},
        {PRIMITIVE "mode=6;" PRIMITIVE "indices=", MIEN_TRIANGLES, 6, {1, 2, 0, 2, 3, 0}},
        {PRIMITIVE "mode=5;accessors/3/count=3;accessors/3/byteOffset=6",
         MIEN_TRIANGLES,
         3,
         {2, 1, 3}},
        {PRIMITIVE "mode=5;accessors/3/count=2", MIEN_TRIANGLES, 0, {0}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sample *s = sample_create();
        const mien_primitive *primitive = load_changed(s, rows[i].changes)->groups->primitives;
        assert_int_equal(primitive->topology, rows[i].topology);
        assert_int_equal(primitive->index_count, rows[i].count);
        assert_memory_equal(primitive->indices, rows[i].indices, rows[i].count * sizeof(uint32_t));
        sample_destroy(s);
    }
}

TEST(primitives_that_share_accessors_share_a_mesh_and_all_keep_their_index) {
    sample *s = sample_create();
    const mien_model_desc *desc =
        load_changed(s, "meshes/0/primitives=[{'attributes':{'NORMAL':1}},"
                        "{'attributes':{'POSITION':0},'indices':3,'targets':[{'POSITION':4},{}]},"
                        "{'targets':[{'POSITION':4},{}],'attributes':{'POSITION':0},'mode':0},"
                        "{'attributes':{'POSITION':0},'indices':3,'targets':[{'POSITION':5}]},"
                        "{'attributes':{'POSITION':0},'indices':3}]");
    const uint32_t meshes[] = {0, 1, 1, 2, 3};
    const size_t targets[] = {0, 2, 2, 0};
    assert_int_equal(desc->mesh_count, COUNT_OF(targets));
    for (size_t p = 0; p < COUNT_OF(meshes); p++) {
        assert_int_equal(desc->groups->primitives[p].mesh, meshes[p]);
        assert_int_equal(desc->meshes[meshes[p]].target_count, targets[meshes[p]]);
    }
    assert_int_equal(desc->meshes[0].positions.count, 0);
    sample_destroy(s);
}

TEST(names_come_from_the_mesh_then_the_primitive_then_the_accessor) {
    sample *s = sample_create();
    sample_change(s, PRIMITIVE
                  "extras/targetNames=['a',null];accessors/4/name='x';accessors/5/name='y'");
    assert_string_equal(sample_load(s)->groups->target_names[0], "up");
    const mien_model_desc *desc = load_changed(s, "meshes/0/extras=");
    assert_string_equal(desc->groups->target_names[0], "a");
    assert_string_equal(desc->meshes->targets[1].name, "y");
    assert_string_equal(load_changed(s, PRIMITIVE "extras=")->groups->target_names[0], "x");
    assert_null(load_changed(s, "accessors/4/name=;accessors/5/name=")->groups->target_names);
    sample_destroy(s);
}

TEST(the_scene_is_the_named_one_or_the_first_or_every_node) {
    sample *s = sample_create();
    const mien_node *nodes =
        load_changed(s, "nodes/+={'children':[3]};nodes/+={'mesh':0};scenes/+={'nodes':[2]}")
            ->nodes;
    assert_true(!nodes[0].outside_scene && nodes[3].outside_scene);
    nodes = load_changed(s, "scene=1")->nodes;
    assert_true(nodes[0].outside_scene && !nodes[3].outside_scene);
    nodes = load_changed(s, "scenes=")->nodes;
    assert_true(!nodes[0].outside_scene && !nodes[3].outside_scene);
    assert_int_equal(nodes[3].parent, 2);
    sample_destroy(s);
}

TEST(a_matrix_is_kept_unless_its_node_is_animated) {
    sample *s = sample_create();
    const mien_node *nodes = load_changed(s, "nodes/0/matrix=[0,2,0,0,-2,0,0,0,0,0,2,0,5,6,7,1];"
                                             "nodes/1/matrix=[0,2,0,0,-2,0,0,0,0,0,2,0,5,6,7,1]")
                                 ->nodes;
    assert_floats(nodes[0].matrix, FLOATS(0, 2, 0, 0, -2));
    assert_null(nodes[1].matrix);
    assert_floats(nodes[1].translation, FLOATS(5, 6, 7));
    assert_floats(nodes[1].rotation, FLOATS(0, 0, 0.70710678F, 0.70710678F));
    assert_floats(nodes[1].scale, FLOATS(2, 2, 2));
    assert_warned(s, "node 1 is animated");
    sample_destroy(s);
}

TEST(pointers_drive_weights_and_transforms) {
    static const struct {
        const char *pointer;
        size_t channel_count;
        int output;
        mien_property property;
        uint32_t first; /* channel or node */
    } rows[] = {{"/nodes/2/weights", 2, 10, MIEN_CHANNELS, 2},
                {"/nodes/2/weights/1", 1, 9, MIEN_CHANNELS, 3},
                {"/meshes/0/weights", 2, 10, MIEN_CHANNELS, 2},
                {"/nodes/2/scale", 0, 11, MIEN_SCALE, 2}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sample *s = sample_create();
        char change[400];
        (void)snprintf(change, sizeof change,
                       "nodes/0/weights=[1,1];nodes/+={'mesh':0};animations/"
                       "0={'samplers':[{'input':9,'output':%d,"
                       "'interpolation':'STEP'}],'channels':[{'sampler':0,'target':{'path':'"
                       "pointer','extensions':"
                       "{'KHR_animation_pointer':{'pointer':'%s'}}}}]}",
                       rows[i].output, rows[i].pointer);
        const mien_clip_desc *clip = load_changed(s, change)->clips;
        assert_int_equal(clip->curve_count, 1);
        assert_int_equal(clip->curves->property, rows[i].property);
        assert_int_equal(clip->curves->interpolation, MIEN_STEP);
        assert_int_equal(clip->curves->channel_count, rows[i].channel_count);
        assert_int_equal(rows[i].channel_count ? clip->curves->channels[0] : clip->curves->node,
                         rows[i].first);
        sample_destroy(s);
    }
}

TEST(vrm_1_expressions_become_the_rig) {
    sample *s = sample_create();
    const mien_rig *rig =
        &load_changed(s,
                      "extensions/VRMC_vrm/"
                      "expressions={'preset':{'blinkLeft':{'isBinary':true,'overrideMouth':'block',"
                      "'overrideLookAt':'blend','morphTargetBinds':[{'node':0,'index':1,'weight':0."
                      "5}]}},'custom':{'aa':{}}}")
             ->rig;
    assert_int_equal(rig->expression_count, 2);
    const mien_expression *blink = rig->expressions;
    assert_true(blink->binary && blink->family == MIEN_FAMILY_BLINK);
    assert_int_equal(blink->overrides[MIEN_FAMILY_MOUTH], MIEN_OVERRIDE_BLOCK);
    assert_int_equal(blink->overrides[MIEN_FAMILY_LOOK_AT], MIEN_OVERRIDE_BLEND);
    assert_true(blink->bind_count == 1 && blink->binds->target == 1 &&
                blink->binds->weight == 0.5F);
    assert_int_equal(rig->expressions[1].family, MIEN_FAMILY_NONE);
    assert_false(mien_source_faces_away(s->source));
    sample_destroy(s);
}

TEST(vrm_0_binds_every_node_of_a_mesh_and_answers_to_new_names) {
    sample *s = sample_create();
    const mien_model_desc *desc = load_changed(
        s, "nodes/+={'mesh':0};extensions/VRM/blendShapeMaster/blendShapeGroups=["
           "{'name':'Wink','presetName':'Blink_L','binds':[{'mesh':0,'index':1,'weight':25}]},"
           "{'name':'Surprised','presetName':'unknown'},{'name':'Joy','presetName':'joy'},"
           "{'name':'happy'},{'presetName':'a'},{}]");
    const mien_expression *wink = desc->rig.expressions;
    assert_true(wink->bind_count == 2 && wink->binds[1].node == 2 &&
                wink->binds[1].weight == 0.25F);
    assert_true(mien_source_faces_away(s->source));
    mien_model *model = mien_model_create(desc, &s->error);
    assert_ok(model, s->error);
    static const struct {
        const char *name;
        uint32_t expression;
    } names[] = {{"Wink", 0}, {"blinkLeft", 0}, {"blink_l", 0}, {"surprised", 1},
                 {"joy", 2},  {"happy", 3},     {"aa", 4}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_int_equal(mien_model_find_channel(model, names[i].name, 0), 4 + names[i].expression);
    }
    mien_model_destroy(model);
    sample_destroy(s);
}

static mien_surface surface_after(sample *s, const char *changes) {
    mien_surface surface;
    load_changed(s, changes);
    assert_ok(mien_source_surface(s->source, 0, &surface, &s->error), s->error);
    return surface;
}

#define TEXTURE "materials/0/pbrMetallicRoughness/baseColorTexture/"

TEST(a_surface_has_its_image_and_how_to_map_it) {
    sample *s = sample_create();
    mien_surface surface = surface_after(
        s, "materials/0/alphaMode='MASK';materials/0/alphaCutoff=0.25;materials/0/extensions/"
           "KHR_materials_unlit={};"
           "samplers=[{'wrapS':33071,'wrapT':33648}];textures/0/sampler=0;" TEXTURE
           "extensions/KHR_texture_transform={'offset':[5,6],'scale':[2,3],'rotation':1.57079633}");
    assert_int_equal(surface.image_size, strlen(SAMPLE_IMAGE));
    assert_memory_equal(surface.image, SAMPLE_IMAGE, surface.image_size);
    assert_floats(surface.uv_transform, FLOATS(0, -2, 3, 0, 5, 6));
    assert_true(surface.wrap[0] == 33071 && surface.wrap[1] == 33648);
    assert_true(surface.unlit && surface.alpha_mode == MIEN_MASK && surface.alpha_cutoff == 0.25F);

    assert_null(surface_after(s, "textures/0={}").image);
    assert_warned(s, "no PNG, JPEG or WebP");
    assert_non_null(surface_after(s, "textures/0/extensions/EXT_texture_webp/source=0").image);
    assert_null(surface_after(s, TEXTURE "texCoord=1").image);
    assert_warned(s, "TEXCOORD_0");
    assert_null(surface_after(s, "materials/0={}").image);
    assert_warned(s, "");

    assert_refused(mien_source_surface(s->source, 1, &surface, &s->error), s->error,
                   MIEN_ERROR_ARGUMENT, "no material 1");
    static const char *const faults[] = {TEXTURE "index=7",
                                         TEXTURE "index=0;textures/0={'source':7}",
                                         "textures/0/source=0;images/0={}"};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        load_changed(s, faults[i]);
        assert_false(mien_source_surface(s->source, 0, &surface, NULL));
    }
    sample_destroy(s);
}

TEST(base_colours_come_from_any_kind_of_material) {
    sample *s = sample_create();
    mien_surface surface = surface_after(
        s, "materials/0={};extensions/VRM/materialProperties=[{'shader':'VRM/UnlitTexture',"
           "'vectorProperties':{'_Color':[1,0.5,0,0.5]},'textureProperties':{'_MainTex':0}}]");
    assert_true(surface.image && surface.unlit);
    assert_floats(s->source->desc.materials->base_color, FLOATS(1, 0.21404114F, 0, 0.5F));
    load_changed(
        s, "materials/0/extensions/KHR_materials_pbrSpecularGlossiness/diffuseFactor=[0,0.5,1,1]");
    assert_floats(s->source->desc.materials->base_color, FLOATS(0, 0.5F, 1, 1));
    load_changed(s, "materials/0/pbrMetallicRoughness/baseColorFactor=[0.25,'x',1e99]");
    assert_floats(s->source->desc.materials->base_color, FLOATS(0.25F, 1, 1, 1));
    sample_destroy(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_poses_as_worked_out_by_hand),
        cmocka_unit_test(every_component_type_is_read_plain_and_normalized),
        cmocka_unit_test(strided_and_unaligned_arrays_are_packed),
        cmocka_unit_test(sparse_targets_stay_lists_and_mostly_zero_ones_become_lists),
        cmocka_unit_test(sparse_values_replace_those_of_a_view),
        cmocka_unit_test(sparse_indices_out_of_order_are_sorted),
        cmocka_unit_test(colours_gain_an_alpha_that_targets_leave_alone),
        cmocka_unit_test(sets_of_influences_are_joined),
        cmocka_unit_test(strips_fans_and_loops_become_lists),
        cmocka_unit_test(primitives_that_share_accessors_share_a_mesh_and_all_keep_their_index),
        cmocka_unit_test(names_come_from_the_mesh_then_the_primitive_then_the_accessor),
        cmocka_unit_test(the_scene_is_the_named_one_or_the_first_or_every_node),
        cmocka_unit_test(a_matrix_is_kept_unless_its_node_is_animated),
        cmocka_unit_test(pointers_drive_weights_and_transforms),
        cmocka_unit_test(vrm_1_expressions_become_the_rig),
        cmocka_unit_test(vrm_0_binds_every_node_of_a_mesh_and_answers_to_new_names),
        cmocka_unit_test(a_surface_has_its_image_and_how_to_map_it),
        cmocka_unit_test(base_colours_come_from_any_kind_of_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
