// The types that an accessor's numbers are stored as, by glTF's codes for them.
#ifndef GNOMON_GLTF_DATA_COMPONENT_H
#define GNOMON_GLTF_DATA_COMPONENT_H

typedef enum component {
    COMPONENT_I8 = 5120,
    COMPONENT_U8,
    COMPONENT_I16,
    COMPONENT_U16,
    COMPONENT_I32, // It is not in the specification, but some exporters write it for indices.
    COMPONENT_U32,
    COMPONENT_F32,
} component;

#endif
