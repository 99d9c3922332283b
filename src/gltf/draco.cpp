#include "gltf/draco.h"

#include <draco/compression/decode.h>

#include <cstring>
#include <memory>

struct draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
};

draco_mesh *draco_decode(const uint8_t *data, size_t size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        return result.ok() ? new draco_mesh{std::move(result).value()} : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void draco_free(draco_mesh *mesh) {
    delete mesh;
}

uint32_t draco_vertex_count(const draco_mesh *mesh) {
    return mesh->decoded->num_points();
}

uint32_t draco_triangle_count(const draco_mesh *mesh) {
    return mesh->decoded->num_faces();
}

void draco_copy_indices(const draco_mesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->decoded->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->decoded->face(face))
            *indices++ = corner.value();
}

static const draco::PointAttribute *attribute_of(const draco_mesh *mesh, uint64_t id) {
    return id <= UINT32_MAX ? mesh->decoded->GetAttributeByUniqueId(static_cast<uint32_t>(id)) : nullptr;
}

bool draco_find_attribute(const draco_mesh *mesh, uint64_t id, component *type, uint32_t *width) {
    static const draco::DataType types[] = {draco::DT_INT8,   draco::DT_UINT8, draco::DT_INT16,
                                            draco::DT_UINT16, draco::DT_INT32, draco::DT_UINT32,
                                            draco::DT_FLOAT32};
    const draco::PointAttribute *attribute = attribute_of(mesh, id);
    for (int code = COMPONENT_I8; attribute != nullptr && code <= COMPONENT_F32; code++) {
        if (attribute->data_type() == types[code - COMPONENT_I8]) {
            *type = static_cast<component>(code);
            *width = attribute->num_components();
            return true;
        }
    }
    return false;
}

bool draco_copy_attribute(const draco_mesh *mesh, uint64_t id, uint8_t *values) {
    const draco::PointAttribute *attribute = attribute_of(mesh, id);
    uint32_t count = mesh->decoded->num_points();
    auto size =
        static_cast<size_t>(draco::DataTypeLength(attribute->data_type())) * attribute->num_components();
    if (attribute->buffer() == nullptr ||
        (!attribute->is_mapping_identity() && attribute->indices_map_size() < count))
        return false;
    for (draco::PointIndex point(0); point < count; ++point, values += size) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (static_cast<size_t>(attribute->GetBytePos(value)) + size > attribute->buffer()->data_size())
            return false;
        std::memcpy(values, attribute->GetAddress(value), size);
    }
    return true;
}
