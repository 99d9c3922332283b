// What moves in the town, as a function of time. Each car and walker circles one block, at the pace of all
// others in its lane, so none runs into another.
#include "scene/reference/town/figures.h"
#include "scene/reference/town/model.h"
#include "scene/reference/town/movers.h"

#define DURATION 40.0

enum {
    WALKERS = 66, // Each is three instances.
    CARS = 30,    // This counts the cyclists too.
    BIRDS = 27,
};
_Static_assert(3 * WALKERS + CARS + BIRDS + 1 == 256, "with the tram, 256 instances move");

typedef struct traffic {
    uint32_t walkers[WALKERS][3]; // The nodes of each body and its two legs.
    uint32_t cars[CARS], birds[BIRDS], tram;
} traffic;

// The blocks along the main street, as column and row.
static const int busy_blocks[][2] = {{0, 0}, {-1, 0}, {0, 1}, {-1, 1}, {0, -1}, {-1, -1}};

// A rounded rectangle around a block.
typedef struct lane {
    dvec3 centre;
    double inset; // from the middle of the street
    double corner_radius;
} lane;

static lane busy_lane(uint32_t block, double inset, double corner_radius) {
    return (lane){town_block_centre(busy_blocks[block][0], busy_blocks[block][1]), inset, corner_radius};
}

static double lane_length(lane l) {
    return 4 * (BLOCK_HALF_X + BLOCK_HALF_Z - 2 * (l.inset + l.corner_radius)) + 2 * PI * l.corner_radius;
}

// Returns the frame that faces along the lane, `distance` round it, with the block on the right.
static affine along_lane(lane l, double distance) {
    double left = paint_fraction(distance / lane_length(l)) * lane_length(l);
    double r = l.corner_radius;
    double half[2] = {BLOCK_HALF_Z - l.inset - r, BLOCK_HALF_X - l.inset - r};
    int side = 0;
    for (; side < 3 && left > 2 * half[side % 2] + PI / 2 * r; side++)
        left -= 2 * half[side % 2] + PI / 2 * r;
    double straight = fmin(left, 2 * half[side % 2]);
    double turn = (left - straight) / r;
    dvec3 at = xyz(half[1 - side % 2] + r * cos(turn), 0, straight - half[side % 2] + r * sin(turn));
    affine world_from_side = shape_placed(l.centre, -side * PI / 2, 1);
    affine side_from_mover = shape_placed(at, -turn, 1);
    return affine_multiply(&world_from_side, &side_from_mover);
}

static void drive_walker(scene *s, const uint32_t nodes[3], uint32_t i, double time) {
    const uint32_t lanes = 6;
    bool against = i % 2;
    lane l = busy_lane(i % lanes / 2, ROAD_HALF_WIDTH + (against ? 1.7 : 2.4), 1.5);
    l.centre.y = KERB_HEIGHT;
    uint32_t place = i / lanes;
    double start = (place + 0.8 * paint_chance(50, i)) * lanes / WALKERS * lane_length(l);
    double walked = time * (against ? -1.2 : 1.35);
    double swing = 0.38 * sin((start + walked) * 4.4);
    affine on_lane = along_lane(l, start + walked);
    affine stance = shape_placed(xyz(0, HIP_HEIGHT * (cos(swing) - 1), 0), against ? PI : 0,
                                 0.94 + 0.12 * paint_chance(51, i));
    s->nodes[nodes[0]].parent_from_node = affine_multiply(&on_lane, &stance);
    for (int leg = 0; leg < 2; leg++) {
        double side = leg ? 1 : -1;
        dquat stride = dquat_from_axis_angle(xyz(1, 0, 0), side * swing);
        s->nodes[nodes[1 + leg]].parent_from_node =
            affine_from_trs(xyz(0.09 * side, HIP_HEIGHT, 0), stride, xyz(1, 1, 1));
    }
}

static affine car_pose(uint32_t i, double time) {
    const uint32_t lanes = COUNT_OF(busy_blocks);
    // These starts give the first frame a cyclist in front on each side of the main street.
    static const double starts[2][CARS / COUNT_OF(busy_blocks)] = {{135.5, 157, 205, 20, 80},
                                                                   {41, 26, 222, 160, 100}};
    return along_lane(busy_lane(i % lanes, 3.0, 4), starts[i % 2][i / lanes] + 4.5 * time);
}

static affine bird_pose(uint32_t i, double time) {
    double radius = 9 + 12 * paint_chance(53, i);
    double angle = 2.6 * paint_chance(54, i) + 6 * time / radius;
    dvec3 at = xyz(radius * cos(angle) - 6, 19 + 8 * paint_chance(55, i), -48 - radius * sin(angle));
    double flap = 0.9 + 0.6 * sin(9 * time + i);
    return affine_from_trs(at, dquat_from_axis_angle(xyz(0, 1, 0), angle + PI), xyz(1, flap, 1));
}

// Eases from 0 to 1 and back over the scene's duration.
static double journey(double time) {
    return (1 - cos(2 * PI * time / DURATION)) / 2;
}

// Follows the tram down the main street, above the cars.
static affine camera_pose(double time) {
    double gone = journey(time);
    dvec3 eye = xyz(-2.6 + 0.6 * gone, 3.4, 24 - 38 * gone);
    double yaw = radians(14 + 8 * sin(PI * gone) - 4 * gone);
    return affine_look_at(eye, dvec3_add(eye, xyz(sin(yaw), 0.0, -cos(yaw))));
}

static void drive_traffic(scene *s, double time) {
    const traffic *all = s->drive_data;
    for (uint32_t i = 0; i < WALKERS; i++)
        drive_walker(s, all->walkers[i], i, time);
    for (uint32_t i = 0; i < CARS; i++)
        s->nodes[all->cars[i]].parent_from_node = car_pose(i, time);
    for (uint32_t i = 0; i < BIRDS; i++)
        s->nodes[all->birds[i]].parent_from_node = bird_pose(i, time);
    s->nodes[all->tram].parent_from_node = shape_at(0, 0, 2 - 44 * journey(time));
    s->nodes[s->cameras[0].node].parent_from_node = camera_pose(time);
}

static uint32_t add_mover(town *t, uint32_t mesh, uint32_t material, uint32_t parent) {
    uint32_t node = kit_moving_node(&t->kit, parent);
    kit_instance(&t->kit, mesh, material, node);
    if (parent != SCENE_NONE)
        kit_join_object(&t->kit);
    return node;
}

void town_add_traffic(town *t) {
    traffic *all = kit_drive(&t->kit, drive_traffic, sizeof *all, DURATION, 48);
    if (!all)
        return;
    uint32_t figures[FIGURE_DESIGNS];
    for (uint32_t i = 0; i < FIGURE_DESIGNS; i++) {
        town_add_figure(&t->kit.shape, i);
        figures[i] = model_mesh(t);
    }
    town_add_leg(&t->kit.shape);
    uint32_t leg = model_mesh(t);
    for (uint32_t i = 0; i < WALKERS; i++) {
        uint32_t body = add_mover(t, PICK(figures, 56, i), t->painted, SCENE_NONE);
        all->walkers[i][0] = body;
        all->walkers[i][1] = add_mover(t, leg, t->painted, body);
        all->walkers[i][2] = add_mover(t, leg, t->painted, body);
    }
    uint32_t cars[CAR_DESIGNS];
    for (uint32_t i = 0; i < CAR_DESIGNS; i++)
        cars[i] = town_make_car(t, i);
    uint32_t cyclists[] = {town_make_cyclist(t, 3), 0};
    cyclists[1] = town_make_cyclist(t, 5);
    for (uint32_t i = 0; i < CARS; i++)
        all->cars[i] = i / COUNT_OF(busy_blocks) % 3
                           ? add_mover(t, cars[(i + 4) % CAR_DESIGNS], t->glowing, SCENE_NONE)
                           : add_mover(t, cyclists[i % 2], t->painted, SCENE_NONE);
    uint32_t bird = town_make_bird(t);
    for (uint32_t i = 0; i < BIRDS; i++)
        all->birds[i] = add_mover(t, bird, t->painted, SCENE_NONE);
    all->tram = add_mover(t, town_make_tram(t), t->glowing, SCENE_NONE);
}
