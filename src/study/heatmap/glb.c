// Writes a heatmap as binary glTF. It knows only what a heatmap's scene holds.
#include "base/integers.h"
#include "output/atomic_file.h"
#include "output/png.h"
#include "study/heatmap/heatmap.h"
#include "study/heatmap/scale.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define GL_UNSIGNED_SHORT 5123
#define GL_UNSIGNED_INT 5125
#define GL_FLOAT 5126
#define GL_ARRAY_BUFFER 34962
#define GL_ELEMENT_ARRAY_BUFFER 34963

#define LISTED_COLORS 17

// A run of the binary chunk. Colours are floats until they are written.
typedef struct block {
    const void *data;
    size_t bytes;
    bool is_colors;
    char *owned;
} block;

typedef struct writer {
    const heatmap *map;
    json_t *root;
    block *blocks;
    size_t block_count;
    uint64_t bytes;
    bool is_out_of_memory;
} writer;

// These two take over the value. A null one is what jansson gives when memory runs out.
static void set(writer *w, json_t *object, const char *key, json_t *value) {
    w->is_out_of_memory |= json_object_set_new(object, key, value) != 0;
}

// Appends to one of an object's arrays, since glTF allows no empty one, and returns the index.
static json_int_t append(writer *w, json_t *object, const char *key, json_t *value) {
    if (!json_object_get(object, key))
        set(w, object, key, json_array());
    json_t *array = json_object_get(object, key);
    w->is_out_of_memory |= json_array_append_new(array, value) != 0;
    return (json_int_t)json_array_size(array) - 1;
}

// Text that is null, or is not UTF-8, is left out.
static void set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_string(text));
}

static json_int_t add_view(writer *w, block b, int target) {
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)w->bytes, "byteLength",
                             (json_int_t)b.bytes);
    if (target)
        set(w, view, "target", json_integer(target));
    w->blocks[w->block_count++] = b;
    w->bytes += align_up(b.bytes, 4);
    return append(w, w->root, "bufferViews", view);
}

static json_t *describe_accessor(json_int_t view, int component, size_t count, const char *type) {
    return json_pack("{sI si sI ss}", "bufferView", view, "componentType", component, "count",
                     (json_int_t)count, "type", type);
}

static json_t *describe_floats(writer *w, const float *data, size_t count, size_t width) {
    json_int_t view =
        add_view(w, (block){data, sizeof(float) * width * count, .is_colors = false}, GL_ARRAY_BUFFER);
    return describe_accessor(view, GL_FLOAT, count, width == 1 ? "SCALAR" : width == 2 ? "VEC2" : "VEC3");
}

static json_t *describe_positions(writer *w, const scene_mesh *mesh) {
    dbox box = dbox_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++)
        box = dbox_with_point(box, dvec3_from_floats(mesh->positions + 3 * i));
    json_t *accessor = describe_floats(w, mesh->positions, mesh->vertex_count, 3);
    set(w, accessor, "min", json_pack("[fff]", box.lo.x, box.lo.y, box.lo.z));
    set(w, accessor, "max", json_pack("[fff]", box.hi.x, box.hi.y, box.hi.z));
    return accessor;
}

static json_t *describe_colors(writer *w, const scene_mesh *mesh) {
    block colors = {mesh->colors, sizeof(uint16_t[4]) * mesh->vertex_count, .is_colors = true};
    json_t *accessor = describe_accessor(add_view(w, colors, GL_ARRAY_BUFFER), GL_UNSIGNED_SHORT,
                                         mesh->vertex_count, "VEC4");
    set(w, accessor, "normalized", json_true());
    return accessor;
}

static void add_accessor(writer *w, json_t *object, const char *key, json_t *accessor) {
    set(w, object, key, json_integer(append(w, w->root, "accessors", accessor)));
}

// The primitive has no material yet.
static json_t *describe_primitive(writer *w, uint32_t index) {
    const scene_mesh *mesh = &w->map->scene.meshes[index];
    json_t *attributes = json_object(), *primitive = json_object();
    add_accessor(w, attributes, "POSITION", describe_positions(w, mesh));
    if (mesh->normals)
        add_accessor(w, attributes, "NORMAL", describe_floats(w, mesh->normals, mesh->vertex_count, 3));
    if (mesh->uvs[0])
        add_accessor(w, attributes, "TEXCOORD_0", describe_floats(w, mesh->uvs[0], mesh->vertex_count, 2));
    if (mesh->colors)
        add_accessor(w, attributes, "COLOR_0", describe_colors(w, mesh));
    if (index < w->map->value_count && w->map->values[index])
        add_accessor(w, attributes, "_VALUE",
                     describe_floats(w, w->map->values[index], mesh->vertex_count, 1));
    set(w, primitive, "attributes", attributes);
    size_t count = 3 * (size_t)mesh->triangle_count;
    json_int_t view = add_view(w, (block){mesh->indices, sizeof(uint32_t) * count, .is_colors = false},
                               GL_ELEMENT_ARRAY_BUFFER);
    add_accessor(w, primitive, "indices", describe_accessor(view, GL_UNSIGNED_INT, count, "SCALAR"));
    return primitive;
}

// A glTF mesh has its material, so there is one for each pair that is used. `meshes` finds them by "MESH" and
// by "MESH MATERIAL".
static json_t *find_mesh(writer *w, json_t *meshes, const scene_instance *instance) {
    char key[16], pair[32];
    snprintf(key, sizeof key, "%u", instance->mesh);
    snprintf(pair, sizeof pair, "%u %u", instance->mesh, instance->material);
    if (!json_object_get(meshes, key))
        set(w, meshes, key, describe_primitive(w, instance->mesh));
    if (!json_object_get(meshes, pair)) {
        json_t *primitive = json_copy(json_object_get(meshes, key));
        set(w, primitive, "material", json_integer(instance->material));
        set(w, meshes, pair,
            json_integer(append(w, w->root, "meshes", json_pack("{s[o]}", "primitives", primitive))));
    }
    return json_incref(json_object_get(meshes, pair));
}

static json_t *describe_node(writer *w, const scene_node *from) {
    json_t *node = json_object();
    set_text(node, "name", from->name);
    bool is_identity = true;
    for (int i = 0; i < 12; i++)
        is_identity &= from->parent_from_node.m[i % 3][i / 3] == (i % 3 == i / 3);
    for (int i = 0; !is_identity && i < 16; i++)
        append(w, node, "matrix", json_real(i % 4 < 3 ? from->parent_from_node.m[i % 4][i / 4] : i == 15));
    return node;
}

static void add_nodes(writer *w, const char *name) {
    const scene *s = &w->map->scene;
    json_t *top = describe_node(w, &s->nodes[0]), *meshes = json_object();
    set_text(top, "name", name);
    append(w, w->root, "nodes", json_incref(top));
    for (uint32_t i = 0; i < s->instance_count && !w->is_out_of_memory; i++) {
        json_t *node = describe_node(w, &s->nodes[s->instances[i].node]);
        set(w, node, "mesh", find_mesh(w, meshes, &s->instances[i]));
        append(w, top, "children", json_integer(append(w, w->root, "nodes", node)));
    }
    json_decref(top);
    json_decref(meshes);
}

static void add_image(writer *w, const scene_image *image) {
    block png = {0};
    FILE *stream = open_memstream(&png.owned, &png.bytes);
    w->is_out_of_memory |=
        !stream ||
        encode_png(stream, &(image_pixels){image->width, image->height, .data = image->pixels}, 1) ||
        ferror(stream);
    w->is_out_of_memory |= stream && fclose(stream) != 0;
    png.data = png.owned;
    append(w, w->root, "images",
           json_pack("{sI ss}", "bufferView", add_view(w, png, 0), "mimeType", "image/png"));
}

static json_int_t add_texture(writer *w, const scene_texture *texture) {
    static const int wraps[] = {
        [SCENE_WRAP_REPEAT] = 10497, [SCENE_WRAP_CLAMP] = 33071, [SCENE_WRAP_MIRROR] = 33648};
    json_int_t sampler =
        append(w, w->root, "samplers",
               json_pack("{si si}", "wrapS", wraps[texture->wrap_u], "wrapT", wraps[texture->wrap_v]));
    return append(w, w->root, "textures",
                  json_pack("{sI si}", "sampler", sampler, "source", (int)texture->image));
}

static json_t *describe_material(writer *w, const scene_material *m) {
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"}, *const names[] = {"Model", "Cut-out",
                                                                                      "Glass"};
    const float *c = m->base_color;
    json_t *pbr = json_pack("{s[ffff] sf}", "baseColorFactor", c[0], c[1], c[2], c[3], "metallicFactor", 0.0);
    json_t *material = json_pack("{ss ss sb}", "name", m->unlit ? "Results" : names[m->alpha], "alphaMode",
                                 modes[m->alpha], "doubleSided", true);
    if (m->alpha == SCENE_ALPHA_MASK) {
        set(w, pbr, "baseColorTexture",
            json_pack("{sI}", "index", add_texture(w, &m->textures[SCENE_SLOT_BASE_COLOR])));
        set(w, material, "alphaCutoff", json_real(m->alpha_cutoff));
    }
    set(w, material, "pbrMetallicRoughness", pbr);
    if (m->unlit)
        set(w, material, "extensions", json_pack("{s{}}", "KHR_materials_unlit"));
    return material;
}

// It is all that another program needs to draw a legend.
static json_t *describe_scale(writer *w, const gnr_heatmap_desc *d) {
    json_t *scale = json_object();
    set_text(scale, "name", d->name);
    set_text(scale, "unit", d->unit);
    set(w, scale, "range", json_pack("[ff]", d->range[0], d->range[1]));
    for (int i = 0; i < LISTED_COLORS; i++) {
        uint8_t c[3];
        scale_color(d, scale_level(d, d->range[0] + (d->range[1] - d->range[0]) * i / (LISTED_COLORS - 1)),
                    c);
        append(w, scale, "colors", json_sprintf("#%02x%02x%02x", c[0], c[1], c[2]));
    }
    return scale;
}

static char *describe(writer *w, const gnr_heatmap_desc *d) {
    const scene *s = &w->map->scene;
    w->root = json_pack("{s{ss ss} s[s] si}", "asset", "version", "2.0", "generator", "gnomon",
                        "extensionsUsed", "KHR_materials_unlit", "scene", 0);
    append(w, w->root, "scenes", json_pack("{s[i] so}", "nodes", 0, "extras", describe_scale(w, d)));
    add_nodes(w, d->name);
    for (uint32_t i = 0; i < s->material_count; i++)
        append(w, w->root, "materials", describe_material(w, &s->materials[i]));
    for (uint32_t i = 0; i < s->image_count; i++)
        add_image(w, &s->images[i]);
    append(w, w->root, "buffers", json_pack("{sI}", "byteLength", (json_int_t)w->bytes));
    char *text = w->is_out_of_memory ? NULL : json_dumps(w->root, JSON_COMPACT);
    json_decref(w->root);
    return text;
}

static void write_colors(FILE *stream, const float *colors, size_t count) {
    uint16_t run[4096];
    for (size_t first = 0, length; first < count; first += length) {
        length = min_u64(count - first, sizeof run / sizeof *run);
        for (size_t i = 0; i < length; i++)
            run[i] = (uint16_t)rintf(colors[first + i] * UINT16_MAX);
        fwrite(run, sizeof *run, length, stream);
    }
}

// A failed write shows on the stream, where the commit finds it.
static bool write_file(const writer *w, const char *text, const char *path, failure *why) {
    size_t length = strlen(text), padded = align_up(length, 4);
    uint64_t total = 28 + padded + w->bytes;
    if (total > UINT32_MAX)
        return FAIL(why, "%s: it would take %.1f GB, and a .glb holds 4.2", path, (double)total / 1e9);
    atomic_file file;
    if (!atomic_file_open(&file, path, why))
        return false;
    fwrite("glTF", 1, 4, file.stream);
    fwrite((uint32_t[]){2, (uint32_t)total, (uint32_t)padded}, 4, 3, file.stream);
    fputs("JSON", file.stream);
    fwrite(text, 1, length, file.stream);
    fwrite("   ", 1, padded - length, file.stream);
    fwrite(&(uint32_t){(uint32_t)w->bytes}, 4, 1, file.stream);
    fwrite("BIN", 1, 4, file.stream);
    for (const block *b = w->blocks; b < w->blocks + w->block_count; b++) {
        if (b->is_colors)
            write_colors(file.stream, b->data, b->bytes / sizeof(uint16_t));
        else
            fwrite(b->data, 1, b->bytes, file.stream);
        fwrite("\0\0", 1, align_up(b->bytes, 4) - b->bytes, file.stream);
    }
    return atomic_file_commit(&file, why);
}

// Each corner has a position, a colour and a value.
static uint64_t bytes_of_piece(uint32_t corner_count) {
    return corner_count * (sizeof(float[4]) + sizeof(uint16_t[4])) + (corner_count - 2) * sizeof(uint32_t[3]);
}

static bool weigh_piece(void *user, const sensor_piece *piece) {
    uint64_t *bytes = user;
    *bytes += bytes_of_piece(piece->corner_count);
    return *bytes <= UINT32_MAX;
}

bool heatmap_check_size(const gnr_sensors *sensors, failure *why) {
    uint32_t count = sensors_count(sensors);
    uint64_t bytes = count * bytes_of_piece(sensors->grid ? 3 : 4);
    if (sensors->grid && bytes <= UINT32_MAX) {
        bytes = 0;
        if (!grid_walk_pieces(sensors->grid, 0, count, weigh_piece, &bytes, why) && bytes <= UINT32_MAX)
            return false;
    }
    return bytes <= UINT32_MAX ||
           FAIL(why, "the cells of %u sensors would take more than the 4.2 GB that a .glb holds", count);
}

bool heatmap_write(const heatmap *map, const gnr_heatmap_desc *desc, const char *path, failure *why) {
    // A mesh has at most five attributes, and its indices.
    writer w = {
        map, .blocks = calloc(6 * (size_t)map->scene.mesh_count + map->scene.image_count + 1, sizeof(block))};
    char *text = w.blocks ? describe(&w, desc) : NULL;
    bool ok = text ? write_file(&w, text, path, why) : FAIL(why, "%s: out of memory", path);
    for (size_t i = 0; i < w.block_count; i++)
        free(w.blocks[i].owned);
    free(w.blocks);
    free(text);
    return ok;
}
