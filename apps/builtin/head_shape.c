/* The form of the head, and how its skin moves. */
#include "builtin/head.h"

float spot(vec2s at, float x, float y, float half_width, float half_height) {
    float inside = 1 - glm_pow2((at.x - x) / half_width) - glm_pow2((at.y - y) / half_height);
    return inside > 0 ? inside * inside * inside : 0;
}

vec3s chart_direction(vec2s at) {
    return xyz(cosf(at.y) * sinf(at.x), sinf(at.y), cosf(at.y) * cosf(at.x));
}

vec3s skull_point(vec3s direction, float lift) {
    float low = glm_pow2(fminf(direction.y, 0));
    float front = fmaxf(direction.z, 0);
    vec3s point =
        xyz(0.88f * direction.x * (1 + 0.07f * low), direction.y * (1 + 0.13f * low * front),
            0.94f * direction.z + 0.31f * low - 0.08f * front * front * front);
    return glms_vec3_add(point, glms_vec3_scale(direction, lift));
}

static float relief(vec2s at) {
    static const struct {
        float x, y, half_width, half_height, height;
    } bumps[] = {
        {0, -0.17f, 0.2f, 0.34f, 0.05f},      /* the bridge of the nose */
        {0, -0.275f, 0.2f, 0.17f, 0.1f},      /* its tip */
        {0.1f, -0.315f, 0.11f, 0.1f, 0.04f},  /* its wings */
        {0.5f, -0.4f, 0.5f, 0.42f, 0.045f},   /* cheeks */
        {0.33f, 0.03f, 0.5f, 0.36f, -0.055f}, /* eye sockets */
        {EYE_X, 0, 0.36f, 0.32f, 0.04f},      /* eyes */
        {0, MOUTH_Y, 0.5f, 0.3f, 0.025f},     /* teeth */
        {0, -0.95f, 0.5f, 0.26f, 0.035f},     /* chin */
    };
    float height = 0;
    for (size_t i = 0; i < COUNT_OF(bumps); i++) {
        float share = spot(at, bumps[i].x, bumps[i].y, bumps[i].half_width, bumps[i].half_height);
        if (bumps[i].x > 0) {
            share += spot(at, -bumps[i].x, bumps[i].y, bumps[i].half_width, bumps[i].half_height);
        }
        height += bumps[i].height * share;
    }
    return height;
}

vec3s face_point(const float *controls, vec2s at, float lift, float jaw) {
    head_side side = {controls, at.x >= 0 ? 1.0f : -1.0f};
    vec2s half = xy(fabsf(at.x), at.y);
    lift += 0.115f * controls[CHEEK_PUFF] * spot(half, 0.72f, -0.56f, 0.72f, 0.52f);
    lift += 0.03f * side_control(&side, MOUTH_SMILE) * spot(half, 0.55f, -0.38f, 0.48f, 0.3f);

    vec3s point = skull_point(chart_direction(at), lift);
    float pout = 0.09f * controls[MOUTH_PUCKER] + 0.06f * controls[MOUTH_FUNNEL];
    point.z += relief(at) + pout * spot(at, 0, MOUTH_Y, 0.42f, 0.27f);

    const vec3s hinge = xyz(0, -0.25f, -0.1f);
    vec3s arm = glms_vec3_sub(point, hinge);
    float swing = 0.24f * controls[JAW_OPEN] * jaw;
    point.y -= swing * arm.z;
    point.z += swing * arm.y * 0.7f;
    return point;
}

static void pull(vec2s *moved, float strength, float x, float y) {
    moved->x += strength * x;
    moved->y += strength * y;
}

static void pull_side(vec2s *moved, const head_side *side, vec2s at) {
    float out = side->sign;
    vec2s half = xy(out * at.x, at.y);
    /* A corner bends the lips into a parabola, and leaves their middle where it is. */
    float bend = ramp(0, 0.55f, half.x);
    float corner = 2.2f * bend * spot(half, 0.25f, MOUTH_Y, 0.5f, 0.38f);
    float gather = glm_clamp_zo(half.x / 0.26f) * spot(half, 0.2f, MOUTH_Y, 0.6f, 0.38f);
    pull(moved, side_control(side, MOUTH_SMILE) * corner, 0, 0.07f);
    pull(moved, side_control(side, MOUTH_SMILE) * gather, 0.085f * out, 0);
    pull(moved, side_control(side, MOUTH_SMILE) * spot(at, 0, MOUTH_Y, 0.6f, 0.3f), 0, 0.008f);
    pull(moved, side_control(side, MOUTH_FROWN) * corner, 0.01f * out, -0.085f);
    pull(moved, side->controls[MOUTH_PUCKER] * gather, -0.115f * out, -0.012f);
    pull(moved, side->controls[MOUTH_FUNNEL] * gather, -0.07f * out, -0.012f);
    pull(moved, side_control(side, MOUTH_SHIFT) * spot(at, 0, MOUTH_Y, 0.9f, 0.36f), 0.13f * out,
         0);

    float brow = ramp(0.12f, 0.28f, at.y);
    float inner = brow * spot(half, 0.17f, 0.32f, 0.45f, 0.45f);
    float outer = brow * spot(half, 0.6f, 0.32f, 0.55f, 0.45f);
    pull(moved, side->controls[BROW_INNER_UP] * inner, -0.01f * out, 0.085f);
    pull(moved, side_control(side, BROW_OUTER_UP) * outer, 0, 0.085f);
    pull(moved, side_control(side, BROW_DOWN) * inner, -0.03f * out, -0.075f);
}

vec2s slide_skin(const float *controls, vec2s at) {
    vec2s moved = at;
    pull_side(&moved, &(head_side){controls, 1}, at);
    pull_side(&moved, &(head_side){controls, -1}, at);
    return moved;
}

float jaw_share(vec2s at) {
    /* The line between skull and jaw blurs toward the ears. */
    float blur = 0.08f + 0.45f * ramp(0.1f, 0.9f, fabsf(at.x));
    float ahead = chart_direction(at).z;
    return ramp(MOUTH_Y + blur, MOUTH_Y - blur, at.y) * ramp(-0.35f, 0.45f, ahead);
}

vec3s skin_color(vec2s at) {
    vec2s half = xy(fabsf(at.x), at.y);
    float blush =
        0.45f * spot(half, 0.55f, -0.33f, 0.44f, 0.3f) + 0.4f * spot(half, 0, -0.28f, 0.2f, 0.15f);
    float shade = 0.35f * spot(half, 0.36f, 0.1f, 0.4f, 0.2f) +
                  0.45f * spot(half, 0.06f, -0.365f, 0.1f, 0.06f) +
                  0.6f * ramp(-1.05f, -1.4f, at.y);
    vec3s color = glms_vec3_lerp(rgb(SKIN_COLOR), rgb(0xE87F72), blush);
    return glms_vec3_lerp(color, rgb(0xB87458), shade);
}
