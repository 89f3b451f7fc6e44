#include "gpu/d3d11/device.h"

#include "base/error.h"

const char *mien_d3d11_shader(void) {
    static const char text[] = {
#include "shader.inc"
    };
    return text;
}

bool mien_d3d11_check_device(ID3D11Device *device, mien_error *error) {
    if (!device) {
        return MIEN_FAIL(error, MIEN_ERROR_ARGUMENT, "the device is NULL");
    }
    return device->lpVtbl->GetFeatureLevel(device) >= D3D_FEATURE_LEVEL_10_0 ||
           MIEN_FAIL(error, MIEN_ERROR_DEVICE, "the device is below feature level 10_0");
}

bool mien_d3d11_check(HRESULT result, const char *call, mien_error *error) {
    bool lost = result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET ||
                result == DXGI_ERROR_DEVICE_HUNG;
    mien_status status = lost                      ? MIEN_ERROR_DEVICE_LOST
                         : result == E_OUTOFMEMORY ? MIEN_ERROR_MEMORY
                                                   : MIEN_ERROR_DEVICE;
    return SUCCEEDED(result) ||
           MIEN_FAIL(error, status, "%s failed with 0x%08lX", call, (unsigned long)result);
}

ID3D11ShaderResourceView *mien_d3d11_make_view(ID3D11Device *device, ID3D11Resource *resource,
                                               const D3D11_SHADER_RESOURCE_VIEW_DESC *desc,
                                               mien_error *error) {
    ID3D11ShaderResourceView *view = NULL;
    HRESULT result = device->lpVtbl->CreateShaderResourceView(device, resource, desc, &view);
    return mien_d3d11_check(result, "CreateShaderResourceView", error) ? view : NULL;
}
