/* Checks of what capture can drive: ARKit's shapes, and a take's columns. */
#include "cli/check.h"

#include <stdio.h>
#include <stdlib.h>

const char *const arkit_names[ARKIT_COUNT] = {
    "browDownLeft",      "browDownRight",      "browInnerUp",         "browOuterUpLeft",
    "browOuterUpRight",  "cheekPuff",          "cheekSquintLeft",     "cheekSquintRight",
    "eyeBlinkLeft",      "eyeBlinkRight",      "eyeLookDownLeft",     "eyeLookDownRight",
    "eyeLookInLeft",     "eyeLookInRight",     "eyeLookOutLeft",      "eyeLookOutRight",
    "eyeLookUpLeft",     "eyeLookUpRight",     "eyeSquintLeft",       "eyeSquintRight",
    "eyeWideLeft",       "eyeWideRight",       "jawForward",          "jawLeft",
    "jawOpen",           "jawRight",           "mouthClose",          "mouthDimpleLeft",
    "mouthDimpleRight",  "mouthFrownLeft",     "mouthFrownRight",     "mouthFunnel",
    "mouthLeft",         "mouthLowerDownLeft", "mouthLowerDownRight", "mouthPressLeft",
    "mouthPressRight",   "mouthPucker",        "mouthRight",          "mouthRollLower",
    "mouthRollUpper",    "mouthShrugLower",    "mouthShrugUpper",     "mouthSmileLeft",
    "mouthSmileRight",   "mouthStretchLeft",   "mouthStretchRight",   "mouthUpperUpLeft",
    "mouthUpperUpRight", "noseSneerLeft",      "noseSneerRight",      "tongueOut",
};

/* A shape is present if a take's column of that name would drive it, in whatever spelling. */
bool check_arkit(inspection *all) {
    char text[ARKIT_COUNT * 32];
    size_t used = (size_t)snprintf(text, sizeof text, "time");
    for (size_t i = 0; i < ARKIT_COUNT; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, ",%s", arkit_names[i]);
    }
    for (size_t i = 0; i <= ARKIT_COUNT; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%c0", i ? ',' : '\n');
    }
    mien_take *take = mien_take_load_memory(text, used, NULL, all->error);
    mien_take_report *report = take ? mien_take_report_create(take, all->model, all->error) : NULL;
    for (size_t i = 0; report && i < report->column_count && i < ARKIT_COUNT; i++) {
        all->arkit[i] = report->columns[i].match != MIEN_MATCH_NONE;
    }
    bool checked = report;
    mien_take_report_destroy(report);
    mien_take_destroy(take);
    return checked;
}

static bool check_column(inspection *all, const mien_take_column *column, bool *driven) {
    size_t count = 0;
    const mien_channel *channels = mien_model_channels(all->model, &count);
    if (column->match == MIEN_MATCH_NONE) {
        return add_finding(all, FINDING_UNMATCHED_COLUMN, column->name, "%s", "");
    }
    if (column->match == MIEN_MATCH_AMBIGUOUS) {
        return add_finding(all, FINDING_AMBIGUOUS_COLUMN, column->name, "might be %s",
                           column->channel_count ? channels[column->channels[0]].name
                                                 : "another's");
    }
    for (size_t i = 0; i < column->channel_count; i++) {
        const mien_channel *channel = &channels[column->channels[i]];
        if (channel->node != MIEN_NONE) {
            size_t slot = all->first_slots[all->desc->nodes[channel->node].group] + channel->index;
            driven[all->slot_shapes[slot]] = true;
        }
    }
    return column->min != column->max ||
           add_finding(all, FINDING_DEAD_COLUMN, column->name, "always %.3g", (double)column->min);
}

/* Through a rig, any target may be driven without a column of its own. */
static bool check_undriven(inspection *all, const bool *driven) {
    const mien_rig *rig = &all->desc->rig;
    bool ok = true;
    for (size_t s = 0; ok && s < all->shape_count &&
                       rig->expression_count + rig->inbetween_count + rig->corrective_count == 0;
         s++) {
        const shape *own = &all->shapes[s];
        ok = driven[s] || add_finding(all, FINDING_UNDRIVEN,
                                      target_label(all, own->group, own->target).text, "%s", "");
    }
    return ok;
}

bool check_take(inspection *all, const mien_take *take) {
    mien_take_report *report = mien_take_report_create(take, all->model, all->error);
    bool *driven = report ? allocate_zeroed(all->shape_count, sizeof *driven, all->error) : NULL;
    bool ok = driven;
    bool bound = false;
    for (size_t i = 0; ok && i < report->column_count; i++) {
        mien_match match = report->columns[i].match;
        bound |= match != MIEN_MATCH_NONE && match != MIEN_MATCH_AMBIGUOUS;
        ok = check_column(all, &report->columns[i], driven);
    }
    ok = ok &&
         (bound ? check_undriven(all, driven)
                : add_finding(all, FINDING_TAKE_UNBOUND, mien_take_describe(take)->name, "%s", ""));
    free(driven);
    mien_take_report_destroy(report);
    return ok;
}
