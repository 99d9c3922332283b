#include "cli/poses/camera_file.h"

#include "base/integers.h"
#include "base/linear.h"
#include "cli/flags/recite.h"
#include "cli/flags/sequence.h"
#include "cli/flags/values.h"
#include "cli/poses/rigid.h"

#include <string.h>

// A file may come from anywhere, so it can set these flags and no others. None of them names a path.
static bool is_kept(const flag *f) {
    static const char *const names[] = {"camera", "view",   "margin",    "ortho", "eye", "target",    "fov",
                                        "views",  "ground", "animation", "time",  "fps", "turntable", NULL};
    const char *const *name = names;
    while (*name && strcmp(*name, f->name) != 0)
        name++;
    return *name && flag_applies(f, COMMAND_RENDER);
}

// Each flag has the list of its values, as they would be typed.
bool camera_file_staging(const options *o, json_t **staging, failure *why) {
    *staging = o->shot.listed.is_metered ? NULL : json_object();
    bool ok = *staging || o->shot.listed.is_metered;
    for (const flag *f = flags; ok && *staging && f->name; f++) {
        json_t *values = json_array();
        char text[LONGEST_VALUE];
        const char *value;
        for (uint32_t i = 0; ok && is_kept(f) && (value = recite_value(f, o, i, text)); i++)
            if (!f->preset || strcmp(value, f->preset) != 0)
                ok = json_array_append_new(values, json_string(value)) == 0;
        ok = ok && (json_array_size(values) == 0 || json_object_set(*staging, f->name, values) == 0);
        json_decref(values);
    }
    return ok || FAIL(why, "out of memory");
}

// A flag that was typed wins.
static bool adopt_staging(options *o, failure *why) {
    for (const flag *f = flags; f->name; f++) {
        const json_t *values = json_object_get(o->views.staging, f->name);
        if (!values || !is_kept(f) || options_have_flag(o, f->name))
            continue;
        for (size_t i = 0; i == 0 || i < json_array_size(values); i++) {
            const char *text = json_string_value(json_array_get(values, i));
            if (!text)
                return FAIL(why, "staging: %s is not a list of texts", f->name);
            if (!value_parse(f, *text || f->kind != FLAG_SIZED ? text : NULL, o, why))
                return FAIL(why, "staging: %s", why->message);
        }
    }
    // Once frames have been added or taken out, the file is one plain sequence.
    uint32_t views = max_u32(o->shot.views.count, 1);
    if (o->views.is_still ? o->views.count != views : o->views.count % views != 0) {
        o->shot.views.count = min_u32(o->shot.views.count, 1);
        o->views.is_still = false;
    }
    return options_check_camera(o, why) || FAIL(why, "staging: %s", why->message);
}

static bool adopt_size(options *o, failure *why) {
    uint32_t *size = o->shot.size;
    bool is_typed = options_have_flag(o, "size");
    if (!is_typed)
        memcpy(size, o->views.cameras->intrinsics_size, sizeof o->shot.size);
    for (uint32_t i = 0; i < o->views.count; i++) {
        gnr_camera *camera = &o->views.cameras[i];
        const uint32_t *own = camera->intrinsics_size;
        if (!is_typed && (own[0] != size[0] || own[1] != size[1]))
            return FAIL(why, "frames[%u] is %ux%u, but frames[0] is %ux%u; give one size for all with --size",
                        i, own[0], own[1], size[0], size[1]);
        if (!gnr_calibrate_camera(camera, size[0], size[1], why->message))
            return FAIL(why, "frames[%u]: %s", i, why->message);
    }
    return true;
}

// A level camera's own X has no part along the axis that is up.
static bool seems_z_up(const transforms *t) {
    double most_y = 0, most_z = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        most_y = fmax(most_y, fabs(t->cameras[i].world_from_camera[1][0]));
        most_z = fmax(most_z, fabs(t->cameras[i].world_from_camera[2][0]));
    }
    return most_y > 0.5 && most_z < most_y / 4;
}

static bool check_frames(const options *o, failure *why) {
    struct frame_range all = options_whole_sequence(o), picked = options_frames(o);
    uint32_t end = all.first + all.count;
    if (picked.first < all.first || picked.first + picked.count > end)
        return FAIL(why, "--frames runs outside its frames, which are %u to %u", all.first, end - 1);
    return !options_ask_for_times(o) || o->shot.times.count == end ||
           FAIL(why, "it has %u frames, but --at has %u times", end, o->shot.times.count);
}

bool camera_file_adopt(options *o, failure *why) {
    if (!o->cameras)
        return true;
    transforms *t = &o->views;
    fallback_size fallback = {{o->shot.size[0], o->shot.size[1]}, !options_have_flag(o, "size")};
    if (!transforms_read(t, o->cameras, fallback, why))
        return FAIL(why, "--cameras %s", why->message);
    for (uint32_t i = 0; o->has_z_up_cameras && i < t->count; i++)
        rigid_turn_z_up(&t->cameras[i]);
    o->shot.listed = (camera_list){t->count, t->cameras, !t->staging,
                                   !t->staging && !options_have_flag(o, "up") && seems_z_up(t)};
    return (adopt_size(o, why) && adopt_staging(o, why) && check_frames(o, why)) ||
           FAIL(why, "--cameras %s: %s", o->cameras, why->message);
}

bool camera_file_record(transforms *t, const options *o, shot *s, struct frame_range frames, failure *why) {
    *t = (transforms){.is_still = !options_ask_for_sequence(o), .first_frame = frames.first};
    uint32_t views = max_u32(o->shot.views.count, 1);
    if ((uint64_t)views * frames.count > LONGEST_SEQUENCE)
        return FAIL(why, "a file of poses holds at most %d frames", LONGEST_SEQUENCE);
    bool ok = transforms_create(t, views * frames.count, why) && camera_file_staging(o, &t->staging, why);
    for (uint32_t view = 0; ok && view < views; view++) {
        shot_settings settings = options_combination(o, 0);
        if (views > 1)
            settings.views = (view_list){1, &o->shot.views.views[view]};
        size_t first = (size_t)view * frames.count;
        ok = sequence_record(o, s, &settings, frames, t->cameras + first, t->states + first, why);
    }
    return ok;
}
