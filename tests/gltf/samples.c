#include "gltf/samples.h"

#include "gltf/document.h"

#include <stdio.h>

#if GNOMON_WITH_MESHOPT
#include <meshoptimizer.h>
#endif

void sample_draco(void) {
    // As Draco 1.5.5 encodes it, with 8-bit positions.
    static const uint8_t square[] = {
        68, 82, 65, 67,  79, 2, 2,  1,  1,   0, 0,   0,   4,   2,   1,  2, 0, 0, 1,   31,  255, 1, 17, 255,
        1,  17, 2,  255, 0,  0, 0,  0,  0,   1, 0,   9,   3,   0,   0,  2, 1, 2, 2,   3,   0,   1, 1,  1,
        1,  1,  0,  3,   3,  1, 48, 1,  16,  3, 0,   40,  130, 152, 0,  0, 0, 0, 0,   255, 0,   0, 0,  0,
        0,  0,  0,  0,   0,  0, 0,  0,  0,   0, 0,   0,   0,   128, 63, 8, 1, 1, 1,   0,   8,   3, 1,  32,
        1,  16, 15, 1,   16, 3, 0,  12, 144, 0, 128, 121, 2,   0,   0,  0, 0, 0, 255, 0,   0,   0};
    start_document();
    set("extensionsRequired", "['KHR_draco_mesh_compression']");
    set("accessors", "[{'type': 'VEC3', 'componentType': 5126, 'count': 4},"
                     " {'type': 'VEC3', 'componentType': 5121, 'count': 4, 'normalized': true},"
                     " {'type': 'SCALAR', 'componentType': 5123, 'count': 6}]");
    set(PRIMITIVE, "{'attributes': {'POSITION': 0, 'COLOR_0': 1}, 'indices': 2}");
    set(PRIMITIVE "/extensions/KHR_draco_mesh_compression",
        "{'bufferView': %d, 'attributes': {'POSITION': 0, 'COLOR_0': 1}}", add_view(square, sizeof square));
}

#if GNOMON_WITH_MESHOPT

// The normals use one extension and the rest the other, since both can hold these streams.
static void add_compressed(const uint8_t *data, size_t size, int count, int stride, const char *mode,
                           const char *filter) {
    size_t offset = document_buffer().size;
    add_view(data, size);
    append("bufferViews",
           "{'buffer': 1, 'byteLength': %d, 'byteStride': %d, 'extensions': {'%s_meshopt_compression': "
           "{'buffer': 0,"
           " 'byteOffset': %zu, 'byteLength': %zu, 'count': %d, 'byteStride': %d, 'mode': '%s', 'filter': "
           "'%s'}}}",
           count * stride, stride, stride == 4 ? "KHR" : "EXT", offset, size, count, stride, mode, filter);
}

void sample_meshopt(void) {
    start_document();
    set("extensionsRequired",
        "['EXT_meshopt_compression', 'KHR_meshopt_compression', 'KHR_mesh_quantization']");
    set("buffers/1", "{'byteLength': 48, 'extensions': {'EXT_meshopt_compression': {'fallback': true}}}");
    uint8_t out[512];
    // The exponential filter keeps an exponent in the top byte: these are 3 * 2^1 and 5 * 2^-1.
    const uint32_t x = 0x01000003, y = 0xff000005, positions[] = {0, 0, 0, x, 0, 0, x, y, 0, 0, y, 0};
    add_compressed(out, meshopt_encodeVertexBuffer(out, sizeof out, positions, 4, 12), 4, 12, "ATTRIBUTES",
                   "EXPONENTIAL");
    const int8_t normals[] = {0, 0, 127, 0, 127, 0, 127, 0, 0, -127, 127, 0, 127, 127, 127, 0};
    add_compressed(out, meshopt_encodeVertexBuffer(out, sizeof out, normals, 4, 4), 4, 4, "ATTRIBUTES",
                   "OCTAHEDRAL");
    const unsigned indices[] = {0, 1, 2, 0, 2, 3};
    add_compressed(out, meshopt_encodeIndexBuffer(out, sizeof out, indices, 6), 6, 2, "TRIANGLES", "NONE");
    set("accessors",
        "[{'bufferView': 2, 'type': 'VEC3', 'componentType': 5126, 'count': 4},"
        " {'bufferView': 4, 'type': 'VEC3', 'componentType': 5120, 'count': 4, 'normalized': true},"
        " {'bufferView': 6, 'type': 'SCALAR', 'componentType': 5123, 'count': 6}]");
    set(PRIMITIVE, "{'attributes': {'POSITION': 0, 'NORMAL': 1}, 'indices': 2}");
}

#endif

void sample_skin(void) {
    start_document();
    set(PRIMITIVE "/attributes/JOINTS_0", "%d", BYTES("VEC4", 0, 1, 0, 0, 1, 200, 0, 0, 1, 1, 1, 1));
    set(PRIMITIVE "/attributes/WEIGHTS_0", "%d", FLOATS("VEC4", 1, 3, 0, 0, 0.9f, 0, 0, 0, 0, 0, 0, 0));
    set("nodes",
        "[{'mesh': 0, 'skin': 0}, {'translation': [0, 2, 0]}, {'children': [1], 'translation': [1, 0, 0]}]");
    set("skins/0", "{'joints': [1, 2], 'inverseBindMatrices': %d}",
        FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, -2, 0, 1, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0,
               0, 0, 0, 1));
}

static void add_materials(void) {
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 128};
    add_image(IMAGE_PNG, 2, 1, pixels);
    add_image(IMAGE_JPEG, 1, 2, pixels);
    set("textures/2", "{'sampler': 0, 'extensions': {'EXT_texture_webp': {'source': %d}}}",
        add_image(IMAGE_WEBP, 2, 1, pixels));
    append("images", "{'uri': 'a%%20b/../missing.png'}");
    append("textures", "{'source': 3}");
    set("textures/1/extensions/KHR_texture_basisu/source", "3");
    set("samplers", "[{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}]");
    set("materials/0",
        "{'normalTexture': {'index': 0, 'scale': 2}, 'occlusionTexture': {'index': 3}, 'alphaMode': 'MASK',"
        " 'pbrMetallicRoughness': {'baseColorFactor': [1, 0.5, 0, 1], 'baseColorTexture': {'index': 1,"
        " 'extensions': {'KHR_texture_transform': {'rotation': 1, 'scale': [2, 2], 'texCoord': 1}}}},"
        " 'extensions': {'KHR_materials_specular': {'specularTexture': {'index': 2}}}}");
    set("materials/1",
        "{'normalTexture': {'index': 2}, 'emissiveFactor': [1, 1, 0], 'doubleSided': true, 'extensions':"
        " {'KHR_materials_pbrSpecularGlossiness': {'glossinessFactor': 0.25}}}");
    set(PRIMITIVE "/material", "0");
}

static void add_motion(void) {
    int times = FLOATS("SCALAR", 0, 1), vectors = FLOATS("VEC3", 1, 2, 3, 4, 5, 6);
    int turns = FLOATS("VEC4", 0, 0, 0, 1, 0, 1, 0, 0);
    append("animations/0/samplers", "{'input': %d, 'output': %d, 'interpolation': 'STEP'}", times, vectors);
    append("animations/0/samplers", "{'input': %d, 'output': %d}", times, turns);
    append("animations/0/samplers", "{'input': %d, 'output': %d, 'interpolation': 'CUBICSPLINE'}", times,
           FLOATS("SCALAR", 0, 0, 1, 1, 1, 0));
    set("animations/0/channels", "[{'sampler': 0, 'target': {'node': 2, 'path': 'scale'}},"
                                 " {'sampler': 1, 'target': {'node': 1, 'path': 'rotation'}},"
                                 " {'sampler': 2, 'target': {'node': 3, 'path': 'weights'}}]");
    append("nodes",
           "{'mesh': 0, 'weights': [0.5], 'extensions': {'EXT_mesh_gpu_instancing':"
           " {'attributes': {'TRANSLATION': %d, 'ROTATION': %d, 'SCALE': %d}}}}",
           vectors, turns, vectors);
}

void sample_everything(void) {
    sample_skin();
    add_materials();
    add_motion();
    set("extensionsUsed", "['KHR_lights_punctual', 'EXT_unknown']");
    set(PRIMITIVE "/attributes/NORMAL", "%d", FLOATS("VEC3", 0, 0, 1, 0, 0, 2, 0, 0, 1));
    set(PRIMITIVE "/attributes/TEXCOORD_0", "%d", BYTES("VEC2", 0, 1, 1, 1, 0, 0));
    set(PRIMITIVE "/attributes/COLOR_0", "1");
    set(PRIMITIVE "/indices", "%d", BYTES("SCALAR", 0, 1, 2, 1, 0, 2));
    set(PRIMITIVE "/targets", "[{'POSITION': 0, 'NORMAL': 0}]");
    append("meshes/0/primitives",
           "{'attributes': {'POSITION': 0, 'NORMAL': 0, 'TANGENT': 2}, 'mode': 5, 'material': 1}");
    append("meshes/0/primitives", "{'attributes': {'POSITION': 0}, 'mode': 6}");
    int place = add_view(ARRAY(uint8_t, 2));
    set("accessors/0/sparse",
        "{'count': 1, 'indices': {'bufferView': %d, 'componentType': 5121}, 'values': {'bufferView': %d}}",
        place, add_view(ARRAY(float, 0, 3, 0)));
    set("bufferViews/0/byteStride", "12");
    set("cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.1}},"
                   " {'type': 'orthographic', 'name': 'Plan', 'orthographic': {'ymag': 2, 'znear': 0}}]");
    set("extensions/KHR_lights_punctual/lights",
        "[{'type': 'spot', 'range': 4, 'spot': {'outerConeAngle': 1}}]");
    set("nodes/1/camera", "0");
    append("nodes", "{'camera': 1, 'matrix': [0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1],"
                    " 'extensions': {'KHR_lights_punctual': {'light': 0}}, 'extras': {'castShadow': false}}");
    set("scenes", "[{'nodes': [0, 2, 3, 4]}]");
    set("scene", "0");
}

void sample_pointers(void) {
    start_document();
    set("extensionsRequired", "['KHR_animation_pointer']");
    set(PRIMITIVE "/material", "0");
    set(PRIMITIVE "/targets", "[{'POSITION': 0}, {'POSITION': 0}]");
    set("materials/0",
        "{'alphaMode': 'BLEND', 'emissiveFactor': [1, 1, 0], 'emissiveTexture': {'index': %d,"
        " 'extensions': {'KHR_texture_transform': {'rotation': 1}}}}",
        add_image(IMAGE_PNG, 1, 1, (uint8_t[]){1, 2, 3, 4}));
    set("cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 0.1}},"
                   " {'type': 'orthographic', 'orthographic': {'xmag': 1, 'ymag': 2, 'znear': 0}}]");
    set("extensions/KHR_lights_punctual/lights", "[{'type': 'spot', 'spot': {}}]");
    set("nodes",
        "[{'mesh': 0, 'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}},"
        " {'children': [0], 'camera': 1, 'extensions': {'KHR_node_visibility': {'visible': false}}}]");
    int times = FLOATS("SCALAR", 0, 1), scalars = FLOATS("SCALAR", -1, 4);
    int curve = FLOATS("SCALAR", 0, 1, 9, 9, 0, 0), colors = FLOATS("VEC4", 0, 0, 0, 1, 0, 1, 0, 0);
    add_pointer_channel("/nodes/1/extensions/KHR_node_visibility/visible", "STEP", times,
                        BYTES("SCALAR", 0, 1));
    add_pointer_channel("/nodes/1/rotation", "LINEAR", times, colors);
    add_pointer_channel("/nodes/0/weights/1", "CUBICSPLINE", times, curve);
    add_pointer_channel("/materials/0/pbrMetallicRoughness/baseColorFactor", "LINEAR", times, colors);
    add_pointer_channel("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength",
                        "CUBICSPLINE", times, curve);
    add_pointer_channel("/materials/0/emissiveTexture/extensions/KHR_texture_transform/scale", "STEP", times,
                        FLOATS("VEC2", 1, 2, 3, 4));
    add_pointer_channel("/materials/0/extras/glow", "LINEAR", times, scalars);
    add_pointer_channel("/extensions/KHR_lights_punctual/lights/0/range", "LINEAR", times, scalars);
    add_pointer_channel("/extensions/KHR_lights_punctual/lights/0/spot/innerConeAngle", "LINEAR", times,
                        scalars);
    add_pointer_channel("/cameras/0/perspective/yfov", "LINEAR", times, scalars);
    add_pointer_channel("/cameras/1/orthographic/ymag", "CUBICSPLINE", times, curve);
}

void sample_solids(void) {
    sample_everything();
    for (int mode = 0; mode < 3; mode++) {
        char path[48];
        snprintf(path, sizeof path, "meshes/0/primitives/%d/mode", mode);
        set(path, "%d", mode);
    }
    set("nodes/1/name", "'hidden'");
    set("nodes/3/name", "'glass'");
    append("meshes/0/primitives", "{'attributes': {'POSITION': 0}}");
    append("meshes/0/primitives", "{'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 0}], 'mode': 3}");
}

void sample_variants(void) {
    start_document();
    set("extensionsRequired", "['KHR_materials_variants']");
    set("extensions/KHR_materials_variants/variants",
        "[{'name': 'Red'}, {'name': 'red'}, {'name': '0'}, {}]");
    add_image(IMAGE_PNG, 1, 1, (const uint8_t[]){128, 128, 255, 255});
    set("materials", "[{}, {'pbrMetallicRoughness': {'roughnessFactor': 0.1}, 'normalTexture': {'index': 0,"
                     " 'texCoord': 1}}, {'pbrMetallicRoughness': {'roughnessFactor': 0.2}}]");
    set(PRIMITIVE "/material", "0");
    set(PRIMITIVE "/attributes/NORMAL", "%d", FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1));
    set(PRIMITIVE "/attributes/TEXCOORD_0", "%d", FLOATS("VEC2", 0, 0, 1, 0, 0, 1));
    set(PRIMITIVE "/attributes/TEXCOORD_1", "%d", FLOATS("VEC2", 0, 0, 0, 1, 1, 0));
    set(PRIMITIVE "/extensions/KHR_materials_variants/mappings",
        "[{'material': 1, 'variants': [0]}, {'material': 2, 'variants': [1, 2]}]");
}

void sample_draco_clouds(void) {
    // As Draco 1.5.5 encodes them, with 4-bit positions.
    static const uint8_t sequential[] = {68, 82, 65,  67,  79,  2,   3, 0, 0, 0, 0, 3,  0, 0,   0,  1,
                                         1,  0,  9,   3,   0,   0,   2, 0, 1, 1, 0, 3,  3, 173, 42, 85,
                                         21, 3,  160, 122, 129, 136, 1, 0, 0, 0, 0, 15, 0, 0,   0,  0,
                                         0,  0,  0,   0,   0,   0,   0, 0, 0, 0, 0, 0,  0, 128, 63, 4};
    static const uint8_t kd_tree[] = {
        68, 82,  65, 67, 79, 2, 3, 0, 1, 0, 0, 3, 0, 0, 0,  1, 1,   0, 9, 3, 0, 0, 5,   4,  0, 0, 0, 3, 0, 0,
        0,  255, 1,  17, 1,  1, 0, 1, 1, 0, 1, 1, 0, 1, 1,  0, 1,   1, 0, 1, 1, 0, 1,   1,  0, 1, 1, 0, 1, 1,
        0,  1,   1,  0,  1,  1, 0, 1, 1, 0, 1, 1, 0, 1, 1,  0, 1,   1, 0, 1, 1, 0, 1,   1,  0, 1, 1, 0, 1, 1,
        0,  1,   1,  0,  1,  1, 0, 1, 1, 0, 1, 1, 0, 1, 1,  0, 1,   1, 0, 1, 1, 0, 1,   1,  0, 1, 1, 0, 1, 1,
        0,  1,   1,  0,  1,  1, 0, 1, 1, 0, 8, 0, 0, 0, 60, 0, 224, 0, 0, 0, 0, 0, 4,   0,  0, 0, 0, 0, 0, 0,
        4,  0,   0,  0,  0,  0, 0, 0, 0, 0, 0, 0, 0, 0, 0,  0, 0,   0, 0, 0, 0, 0, 128, 63, 4};
    start_document();
    set("extensionsRequired", "['KHR_draco_mesh_compression']");
    set("meshes/0/primitives", "[]");
    const int views[] = {add_view(sequential, sizeof sequential), add_view(kd_tree, sizeof kd_tree)};
    for (int i = 0; i < 2; i++)
        append("meshes/0/primitives",
               "{'mode': 0, 'attributes': {'POSITION': 0}, 'extensions': {'KHR_draco_mesh_compression':"
               " {'bufferView': %d, 'attributes': {'POSITION': 0}}}}",
               views[i]);
}

void (*const samples[])(void) = {sample_everything,
                                 sample_pointers,
                                 sample_solids,
                                 sample_variants,
#if GNOMON_WITH_MESHOPT
                                 sample_meshopt,
#endif
#if GNOMON_WITH_DRACO
                                 sample_draco,
                                 sample_draco_clouds,
#endif
                                 NULL};
