// The rows that change the instances of a large world.
#include "field.h"
#include "rows.h"

#include <math.h>

#define STATIC_COUNT 100000
#define MOVING_COUNT 50000
#define CHURN_PER_FRAME 100
#define STRIDE 0.1 // A frame's step, in widths of the walker. That is 2 to 5 m/s at 60 frames a second.

typedef void change(field *f);

static void run_frames(rig *r, field *f, change *make, uint32_t frames) {
    for (uint32_t i = 0; i < frames; i++) {
        rig_begin_frame(r);
        make(f);
        rig_end_frame(r, f->world, f->eye.position);
        report_frame(&r->report);
    }
}

static void tell_world(const field *f, uint32_t index) {
    gn_instance_desc desc = field_describe(f, index);
    gn_set_instance(f->world, f->instances[index], &desc);
}

static void change_nothing(field *f) {
    (void)f;
}

static void add_one(field *f) {
    uint32_t index = f->count++;
    field_strew(f, index);
    gn_instance_desc desc = field_describe(f, index);
    gn_add_instance(f->world, &desc, &f->instances[index]);
}

static void move_one_anywhere(field *f) {
    uint32_t index = rng_below(&f->random, f->count);
    field_strew(f, index);
    tell_world(f, index);
}

static void remove_one(field *f) {
    uint32_t index = rng_below(&f->random, f->count), last = --f->count;
    gn_remove_instance(f->world, f->instances[index]);
    f->instances[index] = f->instances[last];
    f->shapes[index] = f->shapes[last];
    memmove(f->transforms[index], f->transforms[last], sizeof(transform));
}

static void set_one_unchanged(field *f) {
    tell_world(f, rng_below(&f->random, f->count));
}

static void churn(field *f) {
    for (uint32_t i = 0; i < CHURN_PER_FRAME / 4; i++) {
        move_one_anywhere(f);
        add_one(f);
        move_one_anywhere(f);
        remove_one(f);
    }
}

void measure_static(rig *r) {
    uint32_t count = rig_count(r, STATIC_COUNT);
    field f = field_create(r, count, count + r->frames, false);
    run_frames(r, &f, change_nothing, r->frames);
    report_row(&r->report, "Change nothing among %u static instances", count);
    run_frames(r, &f, set_one_unchanged, r->frames);
    report_row(&r->report, "Set one of %u static instances to what it already is", count);
    run_frames(r, &f, add_one, r->frames);
    report_row(&r->report, "Add one static instance to %u", count);
    run_frames(r, &f, move_one_anywhere, r->frames);
    report_row(&r->report, "Move one of %u static instances", count);
    run_frames(r, &f, remove_one, r->frames);
    report_row(&r->report, "Remove one of %u static instances", count);
    field_destroy(&f);
}

// Runs 1 and then `rounds` times the usual frames in all, and compares after both.
static void run_and_compare(rig *r, field *f, change *make, uint32_t rounds, const char *what) {
    const uint32_t ends[] = {0, r->frames, rounds * r->frames};
    for (uint32_t i = 1; i < COUNT_OF(ends); i++) {
        run_frames(r, f, make, ends[i] - ends[i - 1]);
        char title[128];
        snprintf(title, sizeof title, "%u %s, after %u frames", f->count, what, ends[i]);
        report_row(&r->report, "%u %s, up to frame %u", f->count, what, ends[i]);
        field_compare(r, f, title);
    }
}

void measure_churn(rig *r) {
    uint32_t count = rig_count(r, STATIC_COUNT);
    field f = field_create(r, count, count + 1, false);
    char what[64];
    snprintf(what, sizeof what, "static instances with %d changes a frame", CHURN_PER_FRAME);
    run_and_compare(r, &f, churn, 5, what);
    field_destroy(&f);
}

// A thing walks along its own Z axis, and turns about at the field's edge.
static void step(field *f, uint32_t index) {
    double(*m)[4] = f->transforms[index];
    bool is_leaving = false;
    for (int axis = 0; axis < 3; axis += 2) {
        m[axis][3] += STRIDE * m[axis][2];
        is_leaving |= fabs(m[axis][3]) > f->half_width && m[axis][3] * m[axis][2] > 0;
    }
    for (int axis = 0; is_leaving && axis < 3; axis += 2) {
        m[axis][0] = -m[axis][0];
        m[axis][2] = -m[axis][2];
    }
}

static void walk_one(field *f) {
    uint32_t index = rng_below(&f->random, f->count);
    step(f, index);
    tell_world(f, index);
}

static void walk_each(field *f) {
    for (uint32_t i = 0; i < f->count; i++)
        step(f, i);
    ledger_enter();
    for (uint32_t i = 0; i < f->count; i++)
        tell_world(f, i);
    ledger_leave("a loop of gn_set_instance", GN_SUCCESS);
}

static void walk_all(field *f) {
    for (uint32_t i = 0; i < f->count; i++)
        step(f, i);
    gn_set_transforms(f->world, f->count, f->instances, **f->transforms);
}

void measure_moving(rig *r) {
    uint32_t count = rig_count(r, MOVING_COUNT);
    field f = field_create(r, count, count, true);
    run_frames(r, &f, walk_one, r->frames);
    report_row(&r->report, "Move one of %u moving instances", count);
    run_frames(r, &f, walk_all, r->frames);
    report_row(&r->report, "Move all %u in a batch", count);
    run_frames(r, &f, walk_each, r->frames);
    report_row(&r->report, "Move all %u one by one", count);
    field_destroy(&f);
}

void measure_walk(rig *r) {
    uint32_t count = rig_count(r, MOVING_COUNT);
    field f = field_create(r, count, count, true);
    run_and_compare(r, &f, walk_all, 3, "instances that walk their own ways");
    field_destroy(&f);
}
