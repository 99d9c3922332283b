// A brass orrery on a turntable. Every instance moves, so the BVH of static instances is empty.
#include "scene/reference/builders.h"
#include "scene/reference/kit.h"

#define DURATION 24.0
#define PLANET_HEIGHT 1.15
#define ASTEROIDS 120
#define MAX_ROTORS 64

typedef struct planet {
    double orbit, radius, phase;
    int turns; // in DURATION
    uint32_t colors[2];
    int moons;
    bool ringed;
} planet;

static const planet planets[] = {
    {0.75, 0.07, 0.4, 8, {0x8c8478, 0xb8b0a4}, 0, false},
    {1.05, 0.12, 3.6, 6, {0xd8b070, 0xf0dcb0}, 0, false},
    {1.5, 0.14, 5.2, 5, {0x2858b8, 0x68b080}, 1, false},
    {1.9, 0.1, 2.4, 4, {0xa84020, 0xd88850}, 2, false},
    {2.75, 0.32, 4.0, 3, {0xb07040, 0xf0dcc0}, 4, false},
    {3.3, 0.26, 5.85, 2, {0xc8a860, 0xf0e0b0}, 0, true},
    {3.7, 0.18, 1.1, 1, {0x70c0c8, 0xb0e4e4}, 2, false},
    {4.1, 0.17, 2.75, 1, {0x2848c0, 0x6088e8}, 1, false},
};

// A node that turns about its Y.
typedef struct rotor {
    uint32_t node;
    dvec3 hub;
    double phase;
    int turns;
} rotor;

typedef struct clockwork {
    uint32_t rotor_count;
    rotor rotors[MAX_ROTORS];
} clockwork;

// The rotors are the table, the sun and the belt, and for each planet its arm, itself and up to four moons.
_Static_assert(3 + 6 * COUNT_OF(planets) <= MAX_ROTORS, "every rotor has a place");

typedef struct orrery {
    kit kit;
    clockwork *clockwork;
    uint32_t brass, rock;
} orrery;

static void drive_orrery(scene *s, double time) {
    const clockwork *all = s->drive_data;
    for (uint32_t i = 0; i < all->rotor_count; i++) {
        const rotor *r = &all->rotors[i];
        s->nodes[r->node].parent_from_node =
            shape_placed(r->hub, r->phase + 2 * PI * r->turns * time / DURATION, 1);
    }
    kit_swing camera = {
        .eye = {0, 5.2, 8.2}, .target = {0, -0.15, 0.5}, .reach_degrees = 30, .duration = DURATION};
    kit_pose_swing(s, &camera, time);
}

static uint32_t add_rotor(orrery *o, uint32_t parent, dvec3 hub, double phase, int turns) {
    uint32_t node = kit_moving_node(&o->kit, parent);
    o->clockwork->rotors[o->clockwork->rotor_count++] = (rotor){node, hub, phase, turns};
    return node;
}

static void attach_shape(orrery *o, uint32_t material, uint32_t node) {
    kit_instance(&o->kit, kit_mesh(&o->kit, SHAPE_NORMALS | SHAPE_COLORS), material, node);
}

// The arm runs out along X and then up.
static void add_arm(shape_builder *b, double reach, double rise, double radius) {
    shape_knot path[] = {{{0, 0, 0}, radius},
                         {{reach - 4 * radius, 0, 0}, radius},
                         {{reach - radius, radius, 0}, radius},
                         {{reach, 4 * radius, 0}, radius},
                         {{reach, rise, 0}, radius}};
    shape_tube(b, path, COUNT_OF(path), 12);
}

static void add_gear(shape_builder *b, double radius) {
    shape_cylinder(b, radius, 0.03, 48);
    int teeth = (int)(radius * 60);
    for (int i = 0; i < teeth; i++) {
        b->mesh_from_shape = shape_placed((dvec3){0, 0, 0}, 2 * PI * i / teeth, 1);
        shape_box(b, (dvec3){radius - 0.01, 0.002, -0.025}, (dvec3){radius + 0.05, 0.028, 0.025});
    }
}

static void add_globe(shape_builder *b, const planet *p) {
    shape_sphere(b, p->radius, 48, 32);
    for (uint32_t i = 0; i < b->vertex_count; i++) {
        shape_vertex *vertex = &b->vertices[i];
        double band = paint_ramp(-0.7, 0.7, sin(26 * vertex->v + 3 * paint_noise(vertex->u, vertex->v, 5)));
        vertex->color = paint_mix(paint_linear(p->colors[0]), paint_linear(p->colors[1]), band);
    }
    if (!p->ringed)
        return;
    double r = p->radius;
    b->color = paint_linear(p->colors[1]);
    b->mesh_from_shape =
        affine_from_trs((dvec3){0, 0, 0}, dquat_from_axis_angle((dvec3){1, 0, 0}, 0.4), paint_grey(r));
    shape_lathe(b, (shape_ring[]){{1.35, 0.02}, {2.1, 0}, {1.35, -0.02}, {1.35, 0.02}}, 4, 64);
}

static void add_planet(orrery *o, uint32_t index) {
    shape_builder *b = &o->kit.shape;
    const planet *p = &planets[index];
    double height = 0.62 - 0.07 * index;
    uint32_t arm = add_rotor(o, SCENE_NONE, (dvec3){0, height, 0}, p->phase, p->turns);
    add_arm(b, p->orbit, PLANET_HEIGHT - height, 0.018);
    add_gear(b, 0.2 + 0.07 * index);
    attach_shape(o, o->brass, arm);

    dvec3 centre = {p->orbit, PLANET_HEIGHT - height, 0};
    add_globe(b, p);
    attach_shape(o, o->rock, add_rotor(o, arm, centre, 0, 4));
    for (int i = 0; i < p->moons; i++) {
        double reach = p->radius + 0.08 + 0.03 * i;
        double drop = p->radius + 0.05 + 0.02 * i;
        b->color = paint_grey(0.6);
        add_arm(b, reach, drop, 0.006);
        b->mesh_from_shape = shape_at(reach, drop, 0);
        shape_sphere(b, 0.035, 16, 8);
        attach_shape(o, o->rock,
                     add_rotor(o, arm, (dvec3){centre.x, centre.y - drop, 0}, 1.9 * i, 12 - 2 * i));
    }
}

static void add_belt(orrery *o) {
    uint32_t belt = add_rotor(o, SCENE_NONE, (dvec3){0, 0.85, 0}, 0, 2);
    o->kit.shape.color = (dvec3){0.4, 0.33, 0.28};
    shape_sphere(&o->kit.shape, 0.03, 6, 4);
    uint32_t mesh = kit_mesh(&o->kit, SHAPE_NORMALS | SHAPE_COLORS);
    for (uint32_t i = 0; i < ASTEROIDS; i++) {
        double angle = 2 * PI * (i + paint_chance(1, i)) / ASTEROIDS;
        double orbit = 2.1 + 0.2 * paint_chance(2, i);
        dvec3 at = {orbit * cos(angle), 0.1 * paint_chance(3, i), orbit * sin(angle)};
        kit_instance(&o->kit, mesh, o->rock,
                     kit_node(&o->kit, belt, shape_placed(at, i, 0.5 + paint_chance(4, i))));
    }
}

static void add_table(orrery *o) {
    shape_builder *b = &o->kit.shape;
    uint32_t table = add_rotor(o, SCENE_NONE, (dvec3){0, 0, 0}, 0, -1);
    b->color = (dvec3){0.5, 0.48, 0.45};
    b->mesh_from_shape = shape_at(0, -0.2, 0);
    shape_cylinder(b, 4.6, 0.2, 128);
    attach_shape(o, o->rock, table);
    shape_cylinder(b, 0.06, PLANET_HEIGHT, 24);
    for (int i = 0; i < 72; i++) {
        b->mesh_from_shape = shape_placed((dvec3){0, 0, 0}, 2 * PI * i / 72, 1);
        shape_box(b, (dvec3){i % 6 ? 4.4 : 4.2, -0.22, -0.02}, (dvec3){4.62, 0.02, 0.02});
    }
    attach_shape(o, o->brass, table);
}

static void add_orrery_lamps(orrery *o) {
    kit *k = &o->kit;
    uint32_t glow = kit_material(k, (dvec3){0.4, 0.2, 0.04}, 0.5);
    kit_store(kit_last_material(k)->emissive, (dvec3){1.2, 0.55, 0.08});
    shape_sphere(&k->shape, 0.42, 48, 24);
    attach_shape(o, glow, add_rotor(o, SCENE_NONE, (dvec3){0, PLANET_HEIGHT + 0.1, 0}, 0, 1));

    kit_lamp_at(k, (dvec3){-4.5, 4.2, 3}, (dvec3){1, 0.72, 0.42}, 2600, 20);
    kit_lamp_at(k, (dvec3){5, 3.6, 2}, (dvec3){0.35, 0.55, 1}, 2000, 20);
    kit_lamp_at(k, (dvec3){2, 4, -5}, (dvec3){1, 0.4, 0.3}, 1400, 20);
    kit_lamp_at(k, (dvec3){-3.5, 5, -3.5}, (dvec3){0.6, 1, 0.85}, 1100, 20);
    k->scene->sky = (scene_sky){.zenith = {2.2f, 2.2f, 3},
                                .horizon = {1.4f, 1.4f, 2.2f},
                                .ground = {0.7f, 0.75f, 1.2f},
                                .glow_direction = {0, 1, 0}};
    k->scene->exposure_ev100 = 4.6;
    k->scene->emissive_luminance = 29;
}

bool reference_build_orrery(scene *s, const reference_options *options, failure *why) {
    (void)options;
    orrery o = {.kit = kit_begin(s)};
    o.clockwork = kit_drive(&o.kit, drive_orrery, sizeof(clockwork), DURATION, 36);
    if (o.clockwork) {
        o.rock = kit_material(&o.kit, paint_grey(1), 0.6);
        o.brass = kit_material(&o.kit, (dvec3){0.9, 0.65, 0.28}, 0.45);
        kit_last_material(&o.kit)->metallic = 1;
        add_table(&o);
        for (uint32_t i = 0; i < COUNT_OF(planets); i++)
            add_planet(&o, i);
        add_belt(&o);
        add_orrery_lamps(&o);
    }
    return kit_finish(&o.kit, why);
}
