#include "render/cpu/resident/lights.h"

#include "base/threads.h"
#include "render/common/punctual.h"
#include "render/cpu/kernels/kernels.h"
#include "shadows/lights/emitter.h"

#define LIGHTS_A_TASK 1024u

typedef struct update {
    cpu_lights *all;
    const cpu_world *world;
    dvec3 eye;
    bool shadows;
} update;

bool cpu_lights_reserve(holdings *h, const scene *s, cpu_lights *all) {
    if (all->s && s->light_count <= all->capacity)
        return true;
    all->s = s;
    all->capacity = max_u32(s->light_count, 2 * all->capacity);
    return HOLD(h, all->records, all->capacity) && HOLD(h, all->emitters, all->capacity) &&
           HOLD(h, all->spheres, all->capacity);
}

static void describe_light(const update *u, uint32_t id) {
    const scene_light *light = &u->all->s->lights[id];
    light_pose pose = light_pose_of(&u->all->s->nodes[light->node]);
    u->all->records[id] = punctual_light_of(light, &pose);

    gn_light_desc desc = shadow_light_of(light, &pose);
    const emitter *kind = gn_emitter_of(&desc);
    light_record *record = &u->all->emitters[id];
    *record = kind->describe(&desc, anchor_position(u->world->anchor));
    record->mask = u->shadows && desc.casts_shadow ? desc.mask : 0;
    if (record->mask)
        cpu_find_clearance(u->world, record);

    dvec3 centre;
    double radius = kind->bound(&desc, &centre);
    centre = dvec3_sub(centre, u->eye);
    radius += 1e-4 * (radius + dvec3_length(centre));
    u->all->spheres[id] = (vec4){(float)centre.x, (float)centre.y, (float)centre.z, (float)radius};
}

static void describe_some(void *data, uint32_t index) {
    const update *u = data;
    for (uint32_t id = index * LIGHTS_A_TASK;
         id < min_u32((index + 1) * LIGHTS_A_TASK, u->all->s->light_count); id++)
        describe_light(u, id);
}

void cpu_lights_update(cpu_lights *all, const cpu_world *world, dvec3 eye, bool shadows, uint32_t threads) {
    gn_parallel_for(threads, divide_up(all->s->light_count, LIGHTS_A_TASK), describe_some,
                    &(update){all, world, eye, shadows});
}
