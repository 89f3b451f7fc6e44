/* What only Direct3D has: deferred contexts, feature levels and counted references. */
#include "raster/device_d3d11.h"
#include "support/scene.h"
#include "support/test.h"

static const test_scene_options options = {
    .vertex_count = 100, .target_count = 70, .joint_count = 6, .influence_count = 4};

static ID3D11Device *create_device(D3D_FEATURE_LEVEL level) {
    ID3D11Device *device = NULL;
    D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, &level, 1, D3D11_SDK_VERSION,
                      &device, NULL, NULL);
    require(device, "there is no device at level %X", (unsigned)level);
    return device;
}

TEST(a_deferred_update_waits_for_its_command_list) {
    d3d11_device d3d = d3d11_open();
    test_scene scene = test_scene_create(options);
    mien_error error;
    mien_d3d11_mesh *mesh = mien_d3d11_mesh_create(d3d.device, scene.mesh, NULL, &error);
    assert_ok(mesh, error);
    mien_job early = test_scene_job(&scene, 1, 1);
    mien_job late = test_scene_job(&scene, 2, 1);
    ID3D11DeviceContext *deferred = NULL;
    ID3D11CommandList *commands = NULL;
    require(SUCCEEDED(d3d.device->lpVtbl->CreateDeferredContext(d3d.device, 0, &deferred)),
            "no deferred context");
    assert_ok(mien_d3d11_update(mesh, d3d.context, &early, 1, &error), error);
    assert_ok(mien_d3d11_update(mesh, deferred, &late, 1, &error), error);
    require(SUCCEEDED(deferred->lpVtbl->FinishCommandList(deferred, FALSE, &commands)),
            "no command list");

    mien_d3d11_bind(mesh, d3d.context, DEVICE_SLOT);
    d3d11_capture(&early, 1);
    assert_matches_reference(&scene, &early);
    d3d.context->lpVtbl->ExecuteCommandList(d3d.context, commands, TRUE);
    d3d11_capture(&late, 1);
    assert_matches_reference(&scene, &late);
    commands->lpVtbl->Release(commands);
    deferred->lpVtbl->Release(deferred);
    mien_d3d11_mesh_destroy(mesh);
    test_scene_destroy(&scene);
}

TEST(it_binds_two_slots_and_gives_back_every_reference) {
    ID3D11Device *device = create_device(D3D_FEATURE_LEVEL_10_0);
    ID3D11DeviceContext *context = NULL;
    device->lpVtbl->GetImmediateContext(device, &context);
    test_scene scene = test_scene_create(options);
    mien_error error;
    mien_d3d11_mesh *mesh = mien_d3d11_mesh_create(device, scene.mesh, NULL, &error);
    assert_ok(mesh, error);
    mien_job jobs[] = {{.mesh = scene.mesh}, {.mesh = scene.mesh}};
    assert_ok(mien_d3d11_update(mesh, context, jobs, 2, &error), error);
    mien_d3d11_bind(mesh, context, 2);
    ID3D11ShaderResourceView *views[6];
    context->lpVtbl->VSGetShaderResources(context, 0, COUNT_OF(views), views);
    for (size_t slot = 0; slot < COUNT_OF(views); slot++) {
        assert_int_equal(views[slot] != NULL, slot == 2 || slot == 3);
        if (views[slot]) {
            views[slot]->lpVtbl->Release(views[slot]);
        }
    }
    mien_d3d11_mesh_destroy(mesh);
    context->lpVtbl->ClearState(context);
    context->lpVtbl->Release(context);
    assert_int_equal(device->lpVtbl->Release(device), 0);
    test_scene_destroy(&scene);
}

TEST(a_lesser_device_is_refused_with_the_reason) {
    test_scene scene =
        test_scene_create((test_scene_options){.vertex_count = 5, .target_count = 171});
    ID3D11Device *level_9 = create_device(D3D_FEATURE_LEVEL_9_3);
    ID3D11Device *level_10 = create_device(D3D_FEATURE_LEVEL_10_1);
    mien_error error;
    mien_layers_size size;
    assert_refused(mien_d3d11_mesh_create(level_9, scene.mesh, NULL, &error), error,
                   MIEN_ERROR_DEVICE, "feature level 10_0");
    assert_refused(mien_d3d11_create_layers(level_10, scene.mesh, NULL, &size, &error), error,
                   MIEN_ERROR_LIMIT, "the device has 512");
    assert_refused(mien_d3d11_create_layers(NULL, scene.mesh, NULL, &size, &error), error,
                   MIEN_ERROR_ARGUMENT, "NULL");
    assert_refused(mien_d3d11_update(NULL, NULL, NULL, 0, &error), error, MIEN_ERROR_ARGUMENT,
                   "NULL");
    level_9->lpVtbl->Release(level_9);
    level_10->lpVtbl->Release(level_10);
    test_scene_destroy(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deferred_update_waits_for_its_command_list),
        cmocka_unit_test(it_binds_two_slots_and_gives_back_every_reference),
        cmocka_unit_test(a_lesser_device_is_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
