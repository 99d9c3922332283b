#include "api/arguments.h"

#include <stdio.h>

// A struct that grows goes on taking its older sizes.
static const struct older_size {
    const char *type;
    size_t size;
} older_sizes[] = {
    {"gnr_load_desc", offsetof(gnr_load_desc, variant_name)},
    {"gnr_stage_desc", offsetof(gnr_stage_desc, sky)},
    {"gnr_frame_desc", offsetof(gnr_frame_desc, sky_rays)},
    {"gnr_stats", offsetof(gnr_stats, sky_rays)},
};

static uint32_t stated_size(const void *value) {
    uint32_t size;
    memcpy(&size, value, sizeof size);
    return size;
}

static bool check_size(const char *type, const void *value, size_t size, failure *why) {
    uint32_t given = stated_size(value);
    for (size_t i = 0; i < sizeof older_sizes / sizeof *older_sizes; i++)
        if (given == older_sizes[i].size && strcmp(type, older_sizes[i].type) == 0)
            return true;
    EXPECT(given <= size, "%s.size is %u, but this library's is %zu; the header is newer than the library",
           type, given, size);
    EXPECT(given == size, "%s.size is %u, not %zu; start the struct from its defaults", type, given, size);
    return true;
}

bool take_struct(const char *type, const void *given, void *own, size_t size, failure *why) {
    if (given && !check_size(type, given, size, why))
        return false;
    if ((!given || stated_size(given) < size) && !gnr_get_defaults(type, own, size, why->message))
        return false;
    if (given)
        memcpy(own, given, stated_size(given));
    return true;
}

bool give_struct(const char *type, const void *own, void *wanted, size_t size, failure *why) {
    EXPECT(wanted, "the %s to fill is null", type);
    if (!check_size(type, wanted, size, why))
        return false;
    memcpy((char *)wanted + sizeof(uint32_t), (const char *)own + sizeof(uint32_t),
           stated_size(wanted) - sizeof(uint32_t));
    return true;
}

bool check_index(const char *field, uint32_t index, const char *noun, uint32_t count, failure *why) {
    EXPECT(index < count, "%s is %u, but the scene's %s_count is %u", field, index, noun, count);
    return true;
}

bool check_room(const char *plural, uint32_t count, failure *why) {
    EXPECT(count < GNR_MAX_OBJECTS, "a scene holds at most %d %s", GNR_MAX_OBJECTS, plural);
    return true;
}

static bool check_value(const char *field, size_t index, size_t count, double value, double low, double high,
                        failure *why) {
    if (value >= low && value <= high)
        return true;
    char place[32] = "";
    if (count > 1)
        snprintf(place, sizeof place, "[%zu]", index);
    return FAIL(why, "%s%s is %g, but must be from %g to %g", field, place, value, low, high);
}

bool check_doubles(const char *field, const double *values, size_t count, double low, double high,
                   failure *why) {
    for (size_t i = 0; i < count; i++)
        if (!check_value(field, i, count, values[i], low, high, why))
            return false;
    return true;
}

bool check_floats(const char *field, const float *values, size_t count, double low, double high,
                  failure *why) {
    for (size_t i = 0; i < count; i++)
        if (!check_value(field, i, count, values[i], low, high, why))
            return false;
    return true;
}

bool check_coordinates(const char *field, const double *values, size_t count, failure *why) {
    return check_doubles(field, values, count, -GNR_MAX_COORDINATE, GNR_MAX_COORDINATE, why);
}

static bool is_unset(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            return false;
    return true;
}

bool check_optional(const char *field, const double *values, size_t count, double low, double high,
                    failure *why) {
    return is_unset(values, count) || check_doubles(field, values, count, low, high, why);
}

bool check_optional_bearing(const char *field, const double bearing[2], failure *why) {
    return is_unset(bearing, 2) || (check_value(field, 0, 2, bearing[0], -360, 360, why) &&
                                    check_value(field, 1, 2, bearing[1], -90, 90, why));
}

bool check_fov(const char *field, double angle, failure *why) {
    EXPECT(angle > 0 && angle < PI, "%s is %g, but must be between 0 and pi radians", field, angle);
    return true;
}

bool check_aspect(const char *field, double aspect, failure *why) {
    return check_doubles(field, &aspect, 1, 1.0 / GNR_MAX_SIZE, GNR_MAX_SIZE, why);
}

bool check_choice(const char *field, uint32_t value, uint32_t last, failure *why) {
    EXPECT(value <= last, "%s is %u, which is none of its enum's values", field, value);
    return true;
}

bool check_sides(const char *prefix, uint32_t width, uint32_t height, failure *why) {
    EXPECT(width >= 1 && width <= GNR_MAX_SIZE, "%swidth is %u, but must be from 1 to %d", prefix, width,
           GNR_MAX_SIZE);
    EXPECT(height >= 1 && height <= GNR_MAX_SIZE, "%sheight is %u, but must be from 1 to %d", prefix, height,
           GNR_MAX_SIZE);
    return true;
}

bool doubles_are_equal(const double *a, const double *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}
