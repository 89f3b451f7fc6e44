#include "viewer/view/mixer.h"

#include "common/report.h"
#include "viewer/draw/names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool mixer_open(mixer *desk, const mien_model *model, mien_player *player, mien_error *error) {
    *desk = (mixer){.model = model, .player = player, .solo = MIEN_NONE, .linked = true};
    desk->channels = mien_model_channels(model, &desk->channel_count);
    desk->namesakes = find_namesakes(model, error);
    desk->faders = allocate_zeroed(desk->channel_count, sizeof(fader), error);
    desk->rows = allocate_zeroed(desk->channel_count, 2 * sizeof(mixer_row), error);
    if (!desk->namesakes || !desk->faders || !desk->rows) {
        return false;
    }
    for (size_t i = 0; i < desk->channel_count; i++) {
        desk->has_namesakes |= desk->namesakes[i] != i;
    }
    mixer_filter(desk);
    return true;
}

void mixer_close(mixer *desk) {
    free(desk->namesakes);
    free(desk->faders);
    free(desk->rows);
}

/* Prefers the channel in the same place, as names may repeat or be missing. */
static uint32_t counterpart(const mixer *desk, const mixer *old, uint32_t channel) {
    const char *name = old->channels[channel].name;
    if (channel < desk->channel_count && strcmp(desk->channels[channel].name, name) == 0) {
        return channel;
    }
    return *name ? mien_model_find_channel(desk->model, name, 0) : MIEN_NONE;
}

void mixer_inherit(mixer *desk, const mixer *old) {
    desk->linked = old->linked;
    for (uint32_t i = 0; i < old->channel_count; i++) {
        uint32_t channel = old->faders[i].held ? counterpart(desk, old, i) : MIEN_NONE;
        if (channel != MIEN_NONE) {
            desk->faders[channel] = old->faders[i];
        }
    }
    desk->solo = old->solo == MIEN_NONE ? MIEN_NONE : counterpart(desk, old, old->solo);
    memcpy(desk->search, old->search, sizeof desk->search);
    mixer_filter(desk);
}

static bool holds_every_word(const char *name, const char *words) {
    for (size_t length; *(words += strspn(words, " ")); words += length) {
        length = strcspn(words, " ");
        const char *at = name;
        while (*at && strncasecmp(at, words, length) != 0) {
            at++;
        }
        if (!*at) {
            return false;
        }
    }
    return true;
}

void mixer_filter(mixer *desk) {
    size_t count = desk->channel_count;
    bool one_owner = count == 0 || desk->channels[0].node == desk->channels[count - 1].node;
    /* The rig's channels come last in the model, but are what an artist reaches for first. */
    size_t start = mien_model_first_channel(desk->model, MIEN_NONE);
    const mien_channel *last = NULL;
    desk->row_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t index = (uint32_t)((start + i) % count);
        const mien_channel *channel = &desk->channels[index];
        if (!holds_every_word(make_label(channel->name, "target", channel->index).text,
                              desk->search)) {
            continue;
        }
        if (!one_owner && (!last || last->node != channel->node)) {
            desk->rows[desk->row_count++] = (mixer_row){index, true};
        }
        desk->rows[desk->row_count++] = (mixer_row){index, false};
        last = channel;
    }
}

static bool moves_with(const mixer *desk, size_t other, uint32_t channel) {
    return other == channel || (desk->linked && desk->namesakes[other] == desk->namesakes[channel]);
}

void mixer_hold(mixer *desk, uint32_t channel, float value) {
    for (size_t i = 0; i < desk->channel_count; i++) {
        if (moves_with(desk, i, channel)) {
            desk->faders[i] = (fader){value, true};
        }
    }
    if (desk->solo != MIEN_NONE && !moves_with(desk, desk->solo, channel)) {
        mixer_toggle_solo(desk, channel);
    }
}

void mixer_release(mixer *desk, uint32_t channel) {
    for (size_t i = 0; i < desk->channel_count; i++) {
        if (channel == MIEN_NONE || moves_with(desk, i, channel)) {
            desk->faders[i].held = false;
            desk->solo = desk->solo == i ? MIEN_NONE : desk->solo;
        }
    }
    mien_player_clear_override(desk->player, NULL, NULL);
}

void mixer_toggle_solo(mixer *desk, uint32_t channel) {
    desk->solo = desk->solo == channel ? MIEN_NONE : channel;
    mien_player_clear_override(desk->player, NULL, NULL);
}

void mixer_apply(const mixer *desk) {
    for (uint32_t i = 0; i < desk->channel_count; i++) {
        fader slider = desk->faders[i];
        if (desk->solo != MIEN_NONE) {
            float alone = slider.held ? slider.value : 1;
            slider = (fader){moves_with(desk, i, desk->solo) ? alone : 0, true};
        }
        if (slider.held) {
            mien_player_override_channel(desk->player, i, slider.value, NULL);
        }
    }
}
