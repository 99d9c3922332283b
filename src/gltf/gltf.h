// Reads a glTF 2.0 file into a scene. docs/gltf.md lists what is supported.
#ifndef GNOMON_GLTF_GLTF_H
#define GNOMON_GLTF_GLTF_H

#include "base/failure.h"
#include "scene/scene.h"

// A file past one of these is refused before the memory for it is taken.
#define GLTF_MAX_TRIANGLES 32000000 // This counts stored triangles, so instances of a mesh count it once.
#define GLTF_MAX_POINTS 134217728
#define GLTF_MAX_SEGMENTS 4000000
#define GLTF_MAX_INSTANCES 1048576
#define GLTF_MAX_LIGHTS 65536
#define GLTF_MAX_TEXTURES 16384
#define GLTF_MAX_IMAGE_SIDE 32768
#define GLTF_MAX_IMAGE_PIXELS 268435456
#define GLTF_MAX_ACCESSOR_COUNT 134217728

// A file with more points than this is thinned to it, with a warning.
#define GLTF_MAX_DOTS 4000000

typedef struct gltf_names {
    uint32_t count;
    const char *const *names;
} gltf_names;

// What the user picks by name, as gnr_load_desc describes it. Zeroed, it leaves the file as it is.
typedef struct gltf_choices {
    const char *variant_name;
    bool has_variant; // The variant is given by its number.
    uint32_t variant;
    gltf_names hidden, glass;
    bool skips_unknown_names;
} gltf_choices;

typedef struct gltf_options {
    // URIs must stay inside this folder once links are resolved. Null means the file's own folder.
    const char *asset_root;
    bool strict; // The first warning becomes a failure.
    // Receives each warning as one printable line that starts with the file, on the caller's thread. It may
    // be null.
    void (*warn)(void *user, const char *message);
    void *user;
    // Buffers, geometry and images may take this many bytes in all. With 0 the limit is the machine's memory.
    uint64_t memory_limit;
    uint32_t threads;   // Threads that decode, counting the caller. 0 uses one per core.
    uint32_t most_dots; // A lower limit than GLTF_MAX_DOTS, or 0.
    gltf_choices choices;
} gltf_options;

typedef struct gltf_extension {
    char *name; // It is UTF-8 as the file has it, like the names in a scene, so escape it before showing it.
    bool required, supported;
} gltf_extension;

// A report holds what a file says about itself beside its scene.
typedef struct gltf_report {
    char *generator;       // It may be null.
    const char *why_empty; // A static text that says why the scene has no instance, or else null.
    bool requires_volume;  // And no warning has said that refraction is not drawn.
    uint32_t extension_count;
    gltf_extension *extensions; // Each comes once, in the file's order.
} gltf_report;

// Reads a .gltf or .glb file, told apart by content, and gives its default scene, placed at rest.
// `options` and `report` may be null. On failure `out` and `report` are empty, and `why` is one printable
// line with the file, the JSON path and the cause. Any number of threads may load at once.
bool gltf_load(const char *path, const gltf_options *options, scene *out, gltf_report *report, failure *why);

typedef enum gltf_name_kind {
    GLTF_NAME_VARIANT,
    GLTF_NAME_NODE,
    GLTF_NAME_MESH,
    GLTF_NAME_MATERIAL,
} gltf_name_kind;

typedef bool (*gltf_name_taker)(void *user, gltf_name_kind kind, uint32_t index, const char *name);

// Lists what gltf_choices can pick, from the JSON alone. Fails as soon as `take` returns false.
bool gltf_list_names(const char *path, gltf_name_taker take, void *user, failure *why);

// Frees all that the report owns and zeroes it.
void gltf_report_free(gltf_report *report);

#endif
