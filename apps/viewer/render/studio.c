#include "viewer/render/studio.h"

#include "common/report.h"
#include "viewer/draw/names.h"

#include <stdio.h>

/* Pictures up to this size are drawn twice as large and averaged, for smoother edges and cut-outs
 * than multisampling gives. */
enum { LARGEST_OVERSAMPLED = 1024 };

bool studio_open(studio *room, const arguments *given, mien_error *error) {
    *room = (studio){.given = given,
                     .host = terminal_host(given),
                     .plan = {.mode = (view_mode)argument_choice(given, "view"),
                              .on_gpu = argument_choice(given, "backend") == 1,
                              .transparent = argument_given(given, "transparent")}};
    if (!headless_open(&room->context, error)) {
        return false;
    }
    if (renderer_open(&room->painter, headless_load, error)) {
        room->subject = figure_open(given, given->operands[0], error);
    }
    if (room->subject && pose_open(&room->pose, given, room->subject->model, error)) {
        return true;
    }
    studio_close(room);
    return false;
}

void studio_close(studio *room) {
    typeface_close(&room->type);
    pose_close(&room->pose);
    figure_close(room->subject);
    renderer_close(&room->painter);
    headless_close(&room->context);
}

void studio_choose_size(studio *room, size_t side) {
    room->width = argument_count(room->given, "width", argument_count(room->given, "height", side));
    room->height = argument_count(room->given, "height", room->width);
}

framing studio_frame(const studio *room) {
    double yaw = fmod(argument_number(room->given, "yaw", CAMERA_YAW), 360);
    double pitch = fmod(argument_number(room->given, "pitch", CAMERA_PITCH), 360);
    return framing_begin(room->subject->front_yaw + (float)yaw, (float)pitch,
                         (float)room->width / (float)room->height);
}

void studio_aim(studio *room, const framing *frame) {
    room->plan.camera = framing_camera(frame);
    room->plan.camera.distance /= (float)argument_number(room->given, "zoom", 1);
}

static void add_caption(studio *room, const picture *image, const char *caption) {
    char text[sizeof(label) + 64];
    if (shows_heat(room->plan.mode)) {
        snprintf(text, sizeof text, "%s%sred = %.3g", caption ? caption : "", caption ? ", " : "",
                 (double)room->plan.heat_top);
        caption = text;
    }
    int height = image->height / 32 + 15;
    if (!caption || image->height < 2 * height) {
        return;
    }
    if (!room->type.library) {
        typeface_open(&room->type, room->subject->model, argument_given(room->given, "quiet"));
    }
    picture strip = picture_part(image, 0, image->height - height, image->width, height);
    draw_caption(&room->type, &strip, caption);
}

bool studio_shoot(studio *room, const mien_instance *pose, const picture *image,
                  const char *caption, mien_error *error) {
    bool small = image->width <= LARGEST_OVERSAMPLED && image->height <= LARGEST_OVERSAMPLED;
    int oversampling = small ? 2 : 1;
    if (!renderer_pose(&room->painter, room->subject, pose, &room->plan, error) ||
        !renderer_draw(&room->painter, room->subject, &room->plan, oversampling * image->width,
                       oversampling * image->height, error) ||
        !picture_read(image, oversampling, error)) {
        return false;
    }
    add_caption(room, image, caption);
    return true;
}

void studio_progress(const studio *room, const char *task, size_t done, size_t total) {
    if (room->host.progress) {
        room->host.progress(room->host.user, task, done, total);
    }
}
