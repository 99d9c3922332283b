// A plain strewn with boxes and balls under a sun and lamps, kept both as plain data and as a world of
// gnomon.
#ifndef GNOMON_BENCH_FIELD_H
#define GNOMON_BENCH_FIELD_H

#include "base/random.h"
#include "engine/scene.h"
#include "rig.h"

typedef double transform[3][4];

typedef struct field {
    bool moves;
    double half_width;
    rng random;
    gn_camera eye;
    uint32_t count;
    shape *shapes;
    transform *transforms;

    gn_world *world;
    gn_mesh meshes[SHAPE_COUNT];
    gn_instance *instances;
} field;

// Strews `count` things, with room for `capacity`, and loads their world.
field field_create(rig *r, uint32_t count, uint32_t capacity, bool moves);
void field_destroy(const field *f);

// Gives a thing a new shape, size, heading and place, without telling the world.
void field_strew(field *f, uint32_t index);
gn_instance_desc field_describe(const field *f, uint32_t index);

// Returns an image of the depths that the field's camera sees, as an input to gn_record_shadows.
image field_trace_depths(rig *r, const field *f, gn_shadow_desc *input);

// Compares the field's world with one that is built from its data.
void field_compare(rig *r, const field *f, const char *title);

#endif
