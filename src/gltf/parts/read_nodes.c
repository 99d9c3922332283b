#include "gltf/parts/read_nodes.h"

#include "gltf/parts/read_pointers.h"

// The quaternion is found from the largest of its four squares, which keeps the division well away from zero.
static dquat rotation_of(dvec3 x, dvec3 y, dvec3 z) {
    double squares[4] = {1 + x.x - y.y - z.z, 1 - x.x + y.y - z.z, 1 - x.x - y.y + z.z, 1 + x.x + y.y + z.z};
    dquat scaled[4] = {{squares[0], x.y + y.x, x.z + z.x, y.z - z.y},
                       {x.y + y.x, squares[1], y.z + z.y, z.x - x.z},
                       {x.z + z.x, y.z + z.y, squares[2], x.y - y.x},
                       {y.z - z.y, z.x - x.z, x.y - y.x, squares[3]}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (squares[i] > squares[best])
            best = i;
    double scale = 0.5 / sqrt(squares[best]);
    return (dquat){scaled[best].x * scale, scaled[best].y * scale, scaled[best].z * scale,
                   scaled[best].w * scale};
}

// An animated node should have no matrix, but some do, and keep the parts that no channel drives.
static void decompose(scene_node *node) {
    const affine *a = &node->parent_from_node;
    dvec3 x = affine_column(a, 0), y = affine_column(a, 1), z = affine_column(a, 2);
    double mirror = affine_determinant(a) < 0 ? -1 : 1;
    node->translation = affine_column(a, 3);
    node->scale = (dvec3){mirror * dvec3_length(x), dvec3_length(y), dvec3_length(z)};
    node->rotation =
        rotation_of(dvec3_scale(dvec3_normalize(x), mirror), dvec3_normalize(y), dvec3_normalize(z));
}

static void read_node_transform(reader *r, const json_t *json, scene_node *node) {
    double m[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    get_numbers(r, json, "matrix", 16, m);
    bool is_identity = true;
    for (int i = 0; i < 16; i++)
        is_identity &= m[i] == (i % 5 == 0);
    // Some exporters write an identity matrix beside the three parts.
    if (!is_identity) {
        node->parent_from_node =
            affine_from_columns((dvec3){m[0], m[1], m[2]}, (dvec3){m[4], m[5], m[6]},
                                (dvec3){m[8], m[9], m[10]}, (dvec3){m[12], m[13], m[14]});
        decompose(node);
        return;
    }
    double t[3] = {0, 0, 0}, q[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    get_numbers(r, json, "translation", 3, t);
    get_numbers(r, json, "rotation", 4, q);
    get_numbers(r, json, "scale", 3, s);
    node->translation = (dvec3){t[0], t[1], t[2]};
    node->rotation = (dquat){q[0], q[1], q[2], q[3]};
    node->scale = (dvec3){s[0], s[1], s[2]};
    node->parent_from_node = affine_from_trs(node->translation, node->rotation, node->scale);
}

static void find_parents(reader *r, node_link *links, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        links[i] = (node_link){
            .json = object_at(r, r->lists[LIST_NODES], i), .parent = SCENE_NONE, .node = SCENE_NONE};
    for (uint32_t i = 0; i < count; i++) {
        json_t *children = get_array(r, links[i].json, "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            uint32_t child = entry_at(r, children, k, LIST_NODES).index;
            if (r->failed)
                return;
            if (links[child].parent != SCENE_NONE && links[child].parent != i)
                reader_fail(r, children, NULL, "nodes[%u] is already a child of nodes[%u]", child,
                            links[child].parent);
            links[child].parent = i;
        }
    }
}

// With no scene named the first is shown, and with no scenes every node.
static void mark_scene(reader *r, node_link *links, uint32_t count) {
    json_t *shown = get_entry(r, r->root, "scene", LIST_SCENES).json;
    if (!shown && list_size(r, LIST_SCENES) > 0)
        shown = object_at(r, r->lists[LIST_SCENES], 0);
    for (uint32_t i = 0; i < count; i++)
        links[i].shown = !shown;
    json_t *roots = get_array(r, shown, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        entry root = entry_at(r, roots, i, LIST_NODES);
        if (root.json)
            links[root.index].shown = true;
    }
}

static bool hides_itself(reader *r, const json_t *node) {
    json_t *visibility = get_extension(r, node, "KHR_node_visibility");
    return has(visibility, "visible") && !get_bool(r, visibility, "visible");
}

// The scene hides only what an animation may show. Whatever is hidden for good is never read.
static void read_visibility(reader *r, node_link *link, uint32_t index, scene_node *node) {
    node->is_hidden = hides_itself(r, link->json);
    node->properties =
        animate_element(r, LIST_NODES, (entry){index, json_array_get(r->lists[LIST_NODES], index)}, node);
    link->hidden = node->is_hidden && !node->properties;
    node->is_hidden = false;
}

// A node with a mesh or a light speaks for that alone. One with neither can only mean what is below it.
static shadow_wish wish_for_children(reader *r, const node_link *link) {
    bool is_group = !has(link->json, "mesh") && !get_extension(r, link->json, "KHR_lights_punctual");
    shadow_wish own = is_group ? shadow_wish_of(link->json) : SHADOW_UNSTATED;
    return own == SHADOW_UNSTATED ? link->group_wish : own;
}

// Adds a node after those above it. `stack` stands in for recursion, which a long chain would overflow.
static void add_with_ancestors(reader *r, node_link *links, uint32_t index, uint32_t *stack) {
    uint32_t depth = 0;
    for (; index != SCENE_NONE && links[index].node == SCENE_NONE; index = links[index].parent) {
        if (links[index].visited) {
            reader_fail(r, links[index].json, NULL, "is its own ancestor: the nodes form a cycle");
            return;
        }
        links[index].visited = true;
        stack[depth++] = index;
    }
    while (depth > 0) {
        node_link *link = &links[stack[--depth]];
        const node_link *parent = link->parent == SCENE_NONE ? NULL : &links[link->parent];
        link->shown |= parent && parent->shown;
        link->treatment = treatment_of(r, LIST_NODES, stack[depth]) | (parent ? parent->treatment : 0);
        link->group_wish = parent ? wish_for_children(r, parent) : SHADOW_UNSTATED;
        link->node = r->scene->node_count;
        scene_node *node = reader_allocated(
            r, scene_add_node(r->scene, parent ? parent->node : SCENE_NONE, affine_identity()));
        if (!node)
            return;
        node->name = copy_name(r, link->json, NULL);
        read_node_transform(r, link->json, node);
        read_visibility(r, link, stack[depth], node);
        link->hidden |= parent && parent->hidden;
    }
}

node_link *read_nodes(reader *r) {
    uint32_t count = list_size(r, LIST_NODES);
    node_link *links = reader_scratch(r, count, sizeof *links);
    uint32_t *stack = reader_scratch(r, count, sizeof *stack);
    if (!reader_charge(r, count, sizeof(scene_node)))
        return NULL;
    find_parents(r, links, count);
    mark_scene(r, links, count);
    for (uint32_t i = 0; i < count && !r->failed; i++)
        add_with_ancestors(r, links, i, stack);
    return r->failed ? NULL : links;
}

void check_placement(reader *r, const node_link *links) {
    uint32_t count = list_size(r, LIST_NODES);
    for (uint32_t node = 0; node < r->scene->node_count; node++) {
        if (affine_is_finite(&r->scene->nodes[node].world_from_node))
            continue;
        // The nodes after the file's own are GPU instances, each the child of one.
        uint32_t own = node < count ? node : r->scene->nodes[node].parent;
        for (uint32_t i = 0; i < count; i++)
            if (links[i].node == own)
                reader_fail(r, links[i].json, NULL, "its transform overflows");
        return;
    }
}

// Extras are free-form, so nothing in them is an error. Blender writes an older custom property as 0 or 1.
shadow_wish shadow_wish_of(const json_t *owner) {
    json_t *flag = json_object_get(json_object_get(owner, "extras"), "castShadow");
    if (!json_is_boolean(flag) && !json_is_real(flag))
        return SHADOW_UNSTATED;
    return json_is_true(flag) || json_real_value(flag) != 0 ? SHADOW_ON : SHADOW_OFF;
}
