#include "gltf/codecs/draco.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_kd_tree_decoder.h>
#include <draco/compression/point_cloud/point_cloud_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <type_traits>

struct draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
};

namespace {

// The decoder's tables: for a triangle and a vertex, and for a triangle in each attribute with its own seams.
constexpr uint64_t triangle_bytes = 56, vertex_bytes = 16, seam_bytes = 40;

bool read_header(const uint8_t *data, size_t size, draco::DecoderBuffer *buffer, draco::DracoHeader *header) {
    buffer->Init(reinterpret_cast<const char *>(data), size);
    return draco::PointCloudDecoder::DecodeHeader(buffer, header).ok() &&
           header->encoder_type <= draco::TRIANGULAR_MESH &&
           header->encoder_method <= draco::MESH_EDGEBREAKER_ENCODING;
}

bool read_count(draco::DecoderBuffer *buffer, bool is_varint, uint32_t *count) {
    return is_varint ? draco::DecodeVarint(count, buffer) : buffer->Decode(count);
}

// Names have a byte for their length, and values a varint.
bool skip_field(draco::DecoderBuffer *buffer, bool is_name) {
    uint8_t name_length = 0;
    uint32_t value_length = 0;
    if (is_name ? !buffer->Decode(&name_length) : !draco::DecodeVarint(&value_length, buffer))
        return false;
    buffer->Advance(int64_t{name_length} + value_length);
    return buffer->remaining_size() >= 0;
}

// A record has entries, and then named records of its own. Draco makes room for those on trust, so this also
// proves that they are all there.
bool skip_record(draco::DecoderBuffer *buffer) {
    for (uint64_t record = 0, record_count = 1; record < record_count; record++) {
        uint32_t count = 0;
        if ((record > 0 && !skip_field(buffer, true)) || !draco::DecodeVarint(&count, buffer))
            return false;
        for (; count > 0; count--)
            if (!skip_field(buffer, true) || !skip_field(buffer, false))
                return false;
        if (!draco::DecodeVarint(&count, buffer))
            return false;
        record_count += count;
    }
    return true;
}

bool skip_metadata(draco::DecoderBuffer *buffer) {
    uint32_t attribute_count = 0, id = 0;
    if (!draco::DecodeVarint(&attribute_count, buffer))
        return false;
    for (; attribute_count > 0; attribute_count--)
        if (!draco::DecodeVarint(&id, buffer) || !skip_record(buffer))
            return false;
    return skip_record(buffer);
}

bool measure_sequential(draco::DecoderBuffer *buffer, int version, draco_size *out) {
    bool is_varint = version >= DRACO_BITSTREAM_VERSION(2, 2);
    return read_count(buffer, is_varint, &out->triangle_count) &&
           read_count(buffer, is_varint, &out->vertex_count);
}

bool measure_edgebreaker(draco::DecoderBuffer *buffer, int version, draco_size *out, uint8_t *seam_sets) {
    bool is_varint = version >= DRACO_BITSTREAM_VERSION(2, 0);
    uint8_t traversal = 0;
    uint32_t new_vertex_count = 0;
    return buffer->Decode(&traversal) &&
           (version >= DRACO_BITSTREAM_VERSION(2, 2) || read_count(buffer, is_varint, &new_vertex_count)) &&
           read_count(buffer, is_varint, &out->vertex_count) &&
           read_count(buffer, is_varint, &out->triangle_count) && buffer->Decode(seam_sets);
}

// Stops between the attributes' descriptions and their values, if the values would take too much.
template <class Decoder> class metered_decoder : public Decoder {
    uint64_t most_bytes, *attribute_bytes;

    bool DecodeAllAttributes() override {
        const draco::PointCloud &mesh = *this->point_cloud();
        // A point has an index, and each of its components passes through a 32-bit integer.
        double point_bytes = 0;
        for (int32_t i = 0; i < mesh.num_attributes(); i++)
            point_bytes += 4.0 * (1 + static_cast<uint8_t>(mesh.attribute(i)->num_components())) +
                           static_cast<double>(mesh.attribute(i)->byte_stride());
        double bytes = point_bytes * mesh.num_points();
        // The k-d tree's two stacks have 32 levels for each component, and a level holds a whole point.
        if (std::is_same_v<Decoder, draco::PointCloudKdTreeDecoder>)
            bytes += 16 * point_bytes * point_bytes;
        *attribute_bytes = static_cast<uint64_t>(std::min(bytes, 0x1p63));
        return *attribute_bytes <= most_bytes && Decoder::DecodeAllAttributes();
    }

  public:
    metered_decoder(uint64_t most, uint64_t *bytes) : most_bytes(most), attribute_bytes(bytes) {
    }
};

// A cloud is decoded as a mesh with no faces.
template <class Decoder>
draco_mesh *decode(metered_decoder<Decoder> &&decoder, const uint8_t *data, size_t size) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(data), size);
    auto mesh = std::make_unique<draco::Mesh>();
    return decoder.Decode(draco::DecoderOptions(), &buffer, mesh.get()).ok() ? new draco_mesh{std::move(mesh)}
                                                                             : nullptr;
}

} // namespace

bool draco_measure(const uint8_t *data, size_t size, draco_size *out) {
    draco::DecoderBuffer buffer;
    draco::DracoHeader header{};
    if (!read_header(data, size, &buffer, &header))
        return false;
    int version = DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor);
    if (version >= DRACO_BITSTREAM_VERSION(1, 3) && (header.flags & METADATA_FLAG_MASK) != 0 &&
        !skip_metadata(&buffer))
        return false;
    if (header.encoder_type == draco::POINT_CLOUD) {
        *out = {};
        // Older clouds state further counts of their own, which would pass unmeasured.
        return version >= DRACO_BITSTREAM_VERSION(2, 3) && buffer.Decode(&out->vertex_count);
    }
    uint8_t seam_sets = 0;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
            ? !measure_sequential(&buffer, version, out)
            : !measure_edgebreaker(&buffer, version, out, &seam_sets))
        return false;
    out->connectivity_bytes =
        out->triangle_count * (triangle_bytes + seam_sets * seam_bytes) + out->vertex_count * vertex_bytes;
    return true;
}

draco_mesh *draco_decode(const uint8_t *data, size_t size, uint64_t most_bytes, uint64_t *attribute_bytes) {
    *attribute_bytes = 0;
    try {
        draco::DecoderBuffer buffer;
        draco::DracoHeader header{};
        if (!read_header(data, size, &buffer, &header))
            return nullptr;
        if (header.encoder_type == draco::POINT_CLOUD)
            return header.encoder_method == draco::POINT_CLOUD_SEQUENTIAL_ENCODING
                       ? decode<draco::PointCloudSequentialDecoder>({most_bytes, attribute_bytes}, data, size)
                       : decode<draco::PointCloudKdTreeDecoder>({most_bytes, attribute_bytes}, data, size);
        return header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
                   ? decode<draco::MeshSequentialDecoder>({most_bytes, attribute_bytes}, data, size)
                   : decode<draco::MeshEdgebreakerDecoder>({most_bytes, attribute_bytes}, data, size);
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
