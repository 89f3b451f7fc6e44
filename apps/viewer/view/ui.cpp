#include "viewer/view/ui.h"

#include <algorithm>
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#include <cmath>
#include <cstdio>
#include <imgui.h>
#include <imgui_freetype.h>
#include <string>

namespace {

constexpr float text_size = 15;

/* The back end would ask SDL, which may be ahead of the events seen so far; then, at a low frame
 * rate, a press would land where the drag ended. */
ImVec2 pointer(-FLT_MAX, -FLT_MAX);
bool dragging;

ImVec4 shade(unsigned rgb) {
    return ImColor(int(rgb >> 16), int((rgb >> 8) & 255), int(rgb & 255));
}

ImVec4 tone_color(ui_tone tone) {
    static const unsigned colors[] = {0xE4E7EC, 0x939BA8, 0x6CCBD8, 0xFF9C8C};
    return shade(colors[tone]);
}

void set_style() {
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {5, 5};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 10;
    auto paint = [&](unsigned rgb, std::initializer_list<ImGuiCol> parts) {
        for (ImGuiCol part : parts) {
            style.Colors[part] = shade(rgb);
        }
    };
    paint(0x1B1D23, {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
    paint(0x24272F, {ImGuiCol_PopupBg});
    paint(0x2B2F38, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    paint(0x3A404C, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                     ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
    paint(0x2A7682,
          {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
    style.Colors[ImGuiCol_Text] = tone_color(UI_PLAIN);
    style.Colors[ImGuiCol_TextDisabled] = tone_color(UI_QUIET);
    style.Colors[ImGuiCol_CheckMark] = tone_color(UI_ACCENT);
}

/* Long names share their start and differ at the end, so the start gives way. */
std::string fit_text(const char *text, float width) {
    std::string shown = text;
    while (*text && ImGui::CalcTextSize(shown.c_str()).x > width) {
        next_character(&text);
        shown = std::string("...") + text;
    }
    return shown;
}

} // namespace

bool ui_open(SDL_Window *window, SDL_GLContext context) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    io.Fonts->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
    set_style();
    ImGui_ImplSDL2_InitForOpenGL(window, context);
    if (ImGui_ImplOpenGL3_Init("#version 330 core")) {
        return ImGui_ImplOpenGL3_CreateDeviceObjects();
    }
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
    return false;
}

void ui_close(void) {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void ui_set_fonts(const font_choice *fonts, float pixels_per_point) {
    ImFontGlyphRangesBuilder wanted;
    for (unsigned character = ' '; character < IM_UNICODE_CODEPOINT_MAX; character++) {
        if (FcCharSetHasChar(fonts->wanted, character)) {
            wanted.AddChar(ImWchar(character));
        }
    }
    ImVector<ImWchar> ranges;
    wanted.BuildRanges(&ranges);

    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    ImGui::GetIO().FontGlobalScale = 1 / pixels_per_point;
    atlas->Clear();
    for (size_t i = 0; i < fonts->count; i++) {
        ImFontConfig config;
        config.MergeMode = i > 0;
        config.FontNo = fonts->files[i].index;
        atlas->AddFontFromFileTTF(fonts->files[i].path, text_size * pixels_per_point, &config,
                                  ranges.Data);
    }
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
    atlas->ClearInputData();
}

void ui_event(const SDL_Event *event) {
    ImGui_ImplSDL2_ProcessEvent(event);
    if (event->type == SDL_MOUSEMOTION) {
        pointer = {float(event->motion.x), float(event->motion.y)};
    } else if (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_LEAVE &&
               !dragging) {
        pointer = {-FLT_MAX, -FLT_MAX};
    } else if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) {
        pointer = {float(event->button.x), float(event->button.y)};
        dragging = event->button.button == SDL_BUTTON_LEFT && event->button.state == SDL_PRESSED;
    }
}

bool ui_wants_pointer(void) {
    return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

bool ui_wants_keys(void) {
    return ImGui::IsAnyItemActive();
}

void ui_begin_frame(void) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::GetIO().MousePos = pointer;
    ImGui::GetIO().MouseDown[0] = dragging;
    ImGui::NewFrame();
}

void ui_end_frame(void) {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void ui_begin_panel(const char *id, int left, int top, int width, int height) {
    ImGui::SetNextWindowPos({float(left), float(top)});
    ImGui::SetNextWindowSize({float(width), float(height)});
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing);
}

void ui_end_panel(void) {
    ImGui::End();
}

void ui_beside(void) {
    ImGui::SameLine();
}

void ui_beside_at(float left) {
    ImGui::SameLine(left);
}

void ui_divider(void) {
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
}

void ui_label(ui_tone tone, const char *text) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(tone_color(tone), "%s", text);
}

void ui_paragraph(ui_tone tone, const char *text) {
    ImGui::PushTextWrapPos();
    ImGui::TextColored(tone_color(tone), "%s", text);
    ImGui::PopTextWrapPos();
}

void ui_hint(const char *text) {
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) {
        ImGui::SetTooltip("%s", text);
    }
}

bool ui_button(const char *text, float width, bool lit) {
    const ImVec4 *colors = ImGui::GetStyle().Colors;
    ImGui::PushStyleColor(ImGuiCol_Button, colors[lit ? ImGuiCol_ButtonActive : ImGuiCol_Button]);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          colors[lit ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered]);
    bool pressed = ImGui::Button(text, {width, 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

bool ui_checkbox(const char *text, bool *value) {
    return ImGui::Checkbox(text, value);
}

bool ui_bar(const char *id, float width, const char *text, float *value, float top, bool lit) {
    ImGui::InvisibleButton(id, {width, ImGui::GetFrameHeight()});
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    bool dragged = ImGui::IsItemActive();
    if (dragged) {
        *value = top * std::clamp((ImGui::GetMousePos().x - low.x) / (high.x - low.x), 0.0f, 1.0f);
    }
    const ImGuiStyle &style = ImGui::GetStyle();
    ImDrawList *list = ImGui::GetWindowDrawList();
    ImGuiCol back = ImGui::IsItemHovered() ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg;
    list->AddRectFilled(low, high, ImGui::GetColorU32(back), style.FrameRounding);
    float share = top > 0 ? std::clamp(*value / top, 0.0f, 1.0f) : 0;
    list->PushClipRect(low, {low.x + share * (high.x - low.x), high.y}, true);
    list->AddRectFilled(low, high, ImColor(shade(lit ? 0xA8662F : 0x2A7682)), style.FrameRounding);
    list->PopClipRect();
    std::string shown = fit_text(text, high.x - low.x - 2 * style.FramePadding.x);
    list->AddText({low.x + style.FramePadding.x, low.y + style.FramePadding.y},
                  ImGui::GetColorU32(ImGuiCol_Text), shown.c_str());
    if (shown != text) {
        ui_hint(text);
    }
    return dragged;
}

bool ui_number(const char *id, float width, float *value) {
    char text[48];
    std::snprintf(text, sizeof text, "%.2f", double(*value));
    ImGui::SetNextItemWidth(width);
    if (!ImGui::InputText(id, text, sizeof text, ImGuiInputTextFlags_AutoSelectAll)) {
        return false;
    }
    std::replace(text, text + sizeof text, ',', '.');
    char *end;
    float typed = std::strtof(text, &end);
    if (end == text || !std::isfinite(typed)) {
        return false;
    }
    *value = typed;
    return true;
}

bool ui_search(const char *hint, float width, char *text, size_t size) {
    ImGui::SetNextItemWidth(width);
    return ImGui::InputTextWithHint("##search", hint, text, size);
}

bool ui_choice(const char *id, float width, const char *(*name)(void *user, int item), void *user,
               int count, int *chosen) {
    bool picked = false;
    ImGui::SetNextItemWidth(width);
    if (ImGui::BeginCombo(id, name(user, *chosen), ImGuiComboFlags_HeightLarge)) {
        for (int item = 0; item < count; item++) {
            ImGui::PushID(item);
            if (ImGui::Selectable("##item", item == *chosen)) {
                *chosen = item;
                picked = true;
            }
            ImGui::SameLine();
            ImGui::TextUnformatted(name(user, item));
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    return picked;
}

void ui_list(const char *id, int count, void (*row)(void *user, int index), void *user) {
    ImGui::BeginChild(id);
    ImGuiListClipper clipper;
    clipper.Begin(count, ImGui::GetFrameHeightWithSpacing());
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; index++) {
            ImGui::PushID(index);
            row(user, index);
            ImGui::SameLine();
            ImGui::Dummy({0, ImGui::GetFrameHeight()});
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

void ui_gradient(const float *colors, int count) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, 8});
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    float step = (high.x - low.x) / float(count - 1);
    for (int i = 0; i + 1 < count; i++, colors += 3, low.x += step) {
        ImColor left(colors[0], colors[1], colors[2]), right(colors[3], colors[4], colors[5]);
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(low, {low.x + step, high.y}, left,
                                                            right, right, left);
    }
}
