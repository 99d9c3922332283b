// Checks what a host passes to render.h, and carries sized structs in and out.
#ifndef GNOMON_API_ARGUMENTS_H
#define GNOMON_API_ARGUMENTS_H

#include "base/failure.h"
#include "base/linear.h"

#include <gnomon/render.h>

#include <string.h>

_Static_assert(sizeof(failure) == GNR_ERROR_SIZE, "a host's error buffer holds a failure");

#define WIDEST_SUN 1.5707962f // The last float below pi / 2.

// A public function's `error` as a failure, which holds to the end of the enclosing block.
#define FAILURE_IN(error) ((error) ? (failure *)(error) : &(failure){0})

// Fails the calling function, whose failure is named `why`.
#define EXPECT(condition, ...)             \
    do {                                   \
        if (!(condition))                  \
            return FAIL(why, __VA_ARGS__); \
    } while (0)

// Checks the size of the host's struct and copies it to `*own`. Null gives the defaults.
#define TAKE(type, given, own) take_struct(#type, (const type *){given}, (type *){own}, sizeof(type), why)
bool take_struct(const char *type, const void *given, void *own, size_t size, failure *why);

// Checks the size of the host's struct and fills the rest of it from `*own`.
#define GIVE(type, own, wanted) give_struct(#type, (const type *){own}, (type *){wanted}, sizeof(type), why)
bool give_struct(const char *type, const void *own, void *wanted, size_t size, failure *why);

// `noun` is the singular of what a scene has `count` of.
bool check_index(const char *field, uint32_t index, const char *noun, uint32_t count, failure *why);

// Whether a scene that has `count` of these can take another.
bool check_room(const char *plural, uint32_t count, failure *why);

// Each of the `count` values must lie within the range, and so must not be NAN.
bool check_doubles(const char *field, const double *values, size_t count, double low, double high,
                   failure *why);
bool check_floats(const char *field, const float *values, size_t count, double low, double high,
                  failure *why);
bool check_coordinates(const char *field, const double *values, size_t count, failure *why);

// The same, for a field that is left unset by making all its values NAN.
bool check_optional(const char *field, const double *values, size_t count, double low, double high,
                    failure *why);
bool check_optional_bearing(const char *field, const double bearing[2], failure *why);

bool check_fov(const char *field, double angle, failure *why);
bool check_aspect(const char *field, double aspect, failure *why);
bool check_choice(const char *field, uint32_t value, uint32_t last, failure *why);

bool doubles_are_equal(const double *a, const double *b, size_t count);

// The size of a picture or a texture. `prefix` goes before "width" and "height" in the message.
bool check_sides(const char *prefix, uint32_t width, uint32_t height, failure *why);

#endif
