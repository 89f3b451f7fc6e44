#include "window.h"

#include <d3dcompiler.h>
#include <string.h>

enum { SIDE = 640, ROW_BYTES = 4 * SIDE };

static LRESULT CALLBACK on_message(HWND handle, UINT message, WPARAM word, LPARAM number) {
    if (message == WM_DESTROY) {
        PostQuitMessage(0);
    }
    return DefWindowProcA(handle, message, word, number);
}

static HWND create_frame(const char *title) {
    WNDCLASSA kind = {.lpfnWndProc = on_message,
                      .hInstance = GetModuleHandleA(NULL),
                      .hCursor = LoadCursor(NULL, IDC_ARROW),
                      .lpszClassName = title};
    RegisterClassA(&kind);
    DWORD style = WS_CAPTION | WS_SYSMENU | WS_MINIMIZEBOX | WS_VISIBLE;
    RECT area = {0, 0, SIDE, SIDE};
    AdjustWindowRect(&area, style, FALSE);
    return CreateWindowA(title, title, style, CW_USEDEFAULT, CW_USEDEFAULT, area.right - area.left,
                         area.bottom - area.top, NULL, NULL, kind.hInstance, NULL);
}

static ID3D11Resource *create_texture(ID3D11Device *device, D3D11_TEXTURE2D_DESC desc) {
    desc.Width = desc.Height = SIDE;
    desc.MipLevels = desc.ArraySize = desc.SampleDesc.Count = 1;
    ID3D11Texture2D *texture = NULL;
    check(SUCCEEDED(device->lpVtbl->CreateTexture2D(device, &desc, NULL, &texture)),
          "cannot make a texture");
    return (ID3D11Resource *)texture;
}

static void bind_targets(window *shown) {
    ID3D11Device *device = shown->device;
    ID3D11DeviceContext *context = shown->context;
    ID3D11Resource *depth =
        create_texture(device, (D3D11_TEXTURE2D_DESC){.Format = DXGI_FORMAT_D32_FLOAT,
                                                      .BindFlags = D3D11_BIND_DEPTH_STENCIL});
    shown->swap_chain->lpVtbl->GetBuffer(shown->swap_chain, 0, &IID_ID3D11Resource,
                                         (void **)&shown->back_buffer);
    device->lpVtbl->CreateRenderTargetView(device, shown->back_buffer, NULL, &shown->color);
    device->lpVtbl->CreateDepthStencilView(device, depth, NULL, &shown->depth);
    check(shown->color && shown->depth, "cannot make the render targets");
    context->lpVtbl->OMSetRenderTargets(context, 1, &shown->color, shown->depth);
    context->lpVtbl->RSSetViewports(context, 1, &(D3D11_VIEWPORT){0, 0, SIDE, SIDE, 0, 1});

    D3D11_RASTERIZER_DESC both_sides = {
        .FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE, .DepthClipEnable = TRUE};
    ID3D11RasterizerState *state = NULL;
    device->lpVtbl->CreateRasterizerState(device, &both_sides, &state);
    context->lpVtbl->RSSetState(context, state);
    context->lpVtbl->IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
}

window window_open(const char *title) {
    DXGI_SWAP_CHAIN_DESC desc = {
        .BufferDesc = {.Width = SIDE, .Height = SIDE, .Format = DXGI_FORMAT_B8G8R8A8_UNORM},
        .SampleDesc.Count = 1,
        .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
        .BufferCount = 1,
        .OutputWindow = create_frame(title),
        .Windowed = TRUE,
    };
    window shown = {.device = NULL};
    check(SUCCEEDED(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0,
                                                  D3D11_SDK_VERSION, &desc, &shown.swap_chain,
                                                  &shown.device, NULL, &shown.context)),
          "there is no Direct3D 11 device");
    bind_targets(&shown);
    return shown;
}

static ID3DBlob *compile(const char *text, const char *entry, const char *profile) {
    ID3DBlob *code = NULL;
    ID3DBlob *log = NULL;
    HRESULT result =
        D3DCompile(text, strlen(text), NULL, NULL, NULL, entry, profile, 0, 0, &code, &log);
    check(SUCCEEDED(result), log ? log->lpVtbl->GetBufferPointer(log) : "cannot compile a shader");
    return code;
}

void window_use_shaders(const window *shown, const char *text) {
    ID3D11Device *device = shown->device;
    ID3D11VertexShader *vertex = NULL;
    ID3D11PixelShader *pixel = NULL;
    ID3DBlob *code = compile(text, "vertex_main", "vs_4_0");
    device->lpVtbl->CreateVertexShader(device, code->lpVtbl->GetBufferPointer(code),
                                       code->lpVtbl->GetBufferSize(code), NULL, &vertex);
    code = compile(text, "pixel_main", "ps_4_0");
    device->lpVtbl->CreatePixelShader(device, code->lpVtbl->GetBufferPointer(code),
                                      code->lpVtbl->GetBufferSize(code), NULL, &pixel);
    check(vertex && pixel, "the device refuses a shader");
    shown->context->lpVtbl->VSSetShader(shown->context, vertex, NULL, 0);
    shown->context->lpVtbl->PSSetShader(shown->context, pixel, NULL, 0);
}

void window_clear(const window *shown) {
    ID3D11DeviceContext *context = shown->context;
    context->lpVtbl->ClearRenderTargetView(context, shown->color, (float[]){0.1F, 0.1F, 0.12F, 1});
    context->lpVtbl->ClearDepthStencilView(context, shown->depth, D3D11_CLEAR_DEPTH, 1, 0);
}

void window_save_picture(const window *shown, const char *path) {
    ID3D11DeviceContext *context = shown->context;
    ID3D11Resource *copy = create_texture(
        shown->device, (D3D11_TEXTURE2D_DESC){.Format = DXGI_FORMAT_B8G8R8A8_UNORM,
                                              .Usage = D3D11_USAGE_STAGING,
                                              .CPUAccessFlags = D3D11_CPU_ACCESS_READ});
    context->lpVtbl->CopyResource(context, copy, shown->back_buffer);
    D3D11_MAPPED_SUBRESOURCE mapped;
    check(SUCCEEDED(context->lpVtbl->Map(context, copy, 0, D3D11_MAP_READ, 0, &mapped)),
          "cannot read the picture back");

    BITMAPINFOHEADER info = {
        .biSize = sizeof info, .biWidth = SIDE, .biHeight = SIDE, .biPlanes = 1, .biBitCount = 32};
    BITMAPFILEHEADER header = {.bfType = 'B' | 'M' << 8, .bfOffBits = sizeof header + sizeof info};
    header.bfSize = header.bfOffBits + SIDE * ROW_BYTES;
    FILE *file = fopen(path, "wb");
    bool ok =
        file && fwrite(&header, sizeof header, 1, file) && fwrite(&info, sizeof info, 1, file);
    for (size_t y = SIDE; ok && y-- > 0;) {
        ok = fwrite((const char *)mapped.pData + y * mapped.RowPitch, ROW_BYTES, 1, file);
    }
    check(file && fclose(file) == 0 && ok, "cannot write the picture");
    context->lpVtbl->Unmap(context, copy, 0);
    copy->lpVtbl->Release(copy);
}

bool window_present(const window *shown) {
    check(SUCCEEDED(shown->swap_chain->lpVtbl->Present(shown->swap_chain, 1, 0)),
          "the device is lost");
    MSG message;
    while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE)) {
        if (message.message == WM_QUIT) {
            return false;
        }
        DispatchMessageA(&message);
    }
    return true;
}
