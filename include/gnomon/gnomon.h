// gnomon: ray-traced shadows for a Vulkan renderer. docs/embedding.md is the guide; this is the contract.
//
// Objects. A context wraps the host's device. A world holds meshes, instances and lights. A view is a
// viewport onto a world, with its mask, which shaders read through gnomon.glsl.
//
// Descriptors. Start from gn_default_*(), which sets `size`; later releases add fields only at the end. A
// call copies all that it needs before it returns, unless a field says otherwise. The host's buffers and
// images must live until the frame that uses them has finished.
//
// Errors. A call that fails tells the logger why, naming the field, and leaves the context usable. A
// gn_create_* call that fails gives null. A gn_record_* call that fails may have recorded part of its work:
// submit that command buffer all the same.
//
// Commands. The library records compute and transfer work, outside any render pass, and never submits or
// waits. Submit its commands once each, in the order recorded, to one queue, which needs only compute.
// Recording replaces the bound compute or ray-tracing pipeline, descriptor set 0 and the push constants.
//
// Barriers. Before a call, the host makes its inputs visible to COMPUTE_SHADER reads, and orders its earlier
// use of an output image or buffer before COMPUTE_SHADER writes. A call orders itself after all earlier reads
// of the mask on its queue, and ends with a barrier that shows its results to every later command there.
//
// Threads. A context and all that is made from it belong to one thread at a time. Contexts share nothing.
//
// Space. Either handedness and any unit of length. Transforms are three rows of four doubles, with the
// translation last. A triangle's front is where cross(b - a, c - a) points, in the mesh's own space.
#ifndef GNOMON_H
#define GNOMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#if defined(_WIN32) && defined(GN_BUILD_SHARED)
#define GN_API __declspec(dllexport)
#elif defined(GN_BUILD_SHARED)
#define GN_API __attribute__((visibility("default")))
#else
#define GN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define GN_VERSION_MAJOR 0
#define GN_VERSION_MINOR 1
#define GN_VERSION_PATCH 0

#define GN_MAX_FRAMES_IN_FLIGHT 8
#define GN_MAX_VIEW_SIZE 16384
#define GN_MAX_TRIANGLES 33554432 // in one mesh
#define GN_MAX_HANDLES 2097151    // meshes, instances, alpha maps or lights in one world, of each kind
#define GN_MAX_POINTS 67108864    // in one gn_record_points
#define GN_MAX_PENUMBRA_RAYS 1024
#define GN_MAX_LAYERS 256

typedef enum gn_result {
    GN_SUCCESS = 0,
    GN_ERROR_ARGUMENT = 1,    // a value out of range, or a call out of order
    GN_ERROR_HANDLE = 2,      // a handle that is null, was removed, or is of another world
    GN_ERROR_UNSUPPORTED = 3, // the device lacks something, or the host did not enable it
    GN_ERROR_HOST_MEMORY = 4,
    GN_ERROR_DEVICE_MEMORY = 5,
    GN_ERROR_VULKAN = 6, // any other Vulkan call that failed
    GN_RESULT_MAX_ENUM = 0x7fffffff
} gn_result;

typedef struct gn_context gn_context;
typedef struct gn_world gn_world;
typedef struct gn_view gn_view;

// Handles belong to one world. Index 0 is null.
typedef struct gn_mesh {
    uint32_t index, generation;
} gn_mesh;

typedef struct gn_alpha_map {
    uint32_t index, generation;
} gn_alpha_map;

// `index` is what a visibility buffer holds.
typedef struct gn_instance {
    uint32_t index, generation;
} gn_instance;

typedef struct gn_light {
    uint32_t index, generation;
} gn_light;

// ---- Context ----

// All tracers give the same hard shadows, and soft ones that differ only in their noise.
typedef enum gn_tracer {
    GN_TRACER_AUTO = 0,     // QUERY on a GPU that has it, else BEAM
    GN_TRACER_BEAM = 1,     // gnomon's own trees, in compute
    GN_TRACER_QUERY = 2,    // VK_KHR_ray_query
    GN_TRACER_PIPELINE = 3, // VK_KHR_ray_tracing_pipeline
    GN_TRACER_MAX_ENUM = 0x7fffffff
} gn_tracer;

// A range of device memory from the host's allocator.
typedef struct gn_memory {
    VkDeviceMemory memory; // allocated with VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT
    VkDeviceSize offset;
    void *mapped; // the range's first byte, when HOST_VISIBLE was asked for
    void *handle; // the host's own
} gn_memory;

typedef struct gn_context_desc {
    uint32_t size;
    uint32_t frames_in_flight; // 1 to GN_MAX_FRAMES_IN_FLIGHT; see gn_begin_frame

    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance; // made for Vulkan 1.3 or later
    VkPhysicalDevice physical_device;
    VkDevice device;
    const VkDeviceCreateInfo *device_info; // what `device` was made with: its extensions and features

    // The rest is optional. Callbacks and `host_allocator` must outlive the context.
    void *user; // passed to the three callbacks
    void (*log)(void *user, const char *message);
    // Both or neither. They are asked for blocks of 16 MiB or more, for buffers only.
    VkResult (*allocate_memory)(void *user, const VkMemoryRequirements *requirements,
                                VkMemoryPropertyFlags properties, gn_memory *memory);
    void (*free_memory)(void *user, const gn_memory *memory);
    const VkAllocationCallbacks *host_allocator; // for all host memory; the build threads call it too
    VkPipelineCache pipeline_cache;              // pipelines are made when a frame first needs them
    uint32_t build_threads;                      // that build trees, the caller's included; 0 is one a core
    // A bit for each queue family that fills or reads masks, where that is more than one, as in async
    // compute.
    uint32_t queue_families;
} gn_context_desc;

static inline gn_context_desc gn_default_context(void);

// What to enable on a device. The feature structs that are needed are chained from `vulkan12`, so a host can
// set its own bits in them and pass &vulkan12 as VkDeviceCreateInfo.pNext, or copy the bits into its own.
// It then points into itself, so it must not be moved.
typedef struct gn_needs {
    uint32_t size;
    uint32_t extension_count;
    const char *extensions[16];
    VkPhysicalDeviceVulkan12Features vulkan12;
    VkPhysicalDeviceVulkan13Features vulkan13;
    VkPhysicalDeviceAccelerationStructureFeaturesKHR acceleration_structure;
    VkPhysicalDeviceRayQueryFeaturesKHR ray_query;
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR ray_tracing_pipeline;
} gn_needs;

static inline gn_needs gn_default_needs(void);

// Adds what `tracer` needs to `needs`; call it once for each tracer wanted. It fails, naming what is missing,
// where the device cannot run that tracer. Reads only the loader, instance, physical device and logger.
GN_API gn_result gn_get_needs(const gn_context_desc *desc, gn_tracer tracer, gn_needs *needs);

GN_API gn_result gn_create_context(const gn_context_desc *desc, gn_context **context);

// The GPU must have finished all recorded work. Destroys the worlds and views that are left. Null is ignored.
GN_API void gn_destroy_context(gn_context *context);

// Starts a frame, before its first gn_record_* call. The host promises that the GPU has finished the frame
// that began `frames_in_flight` calls ago. Memory that was given up is reused only after that. Every call
// counts, even for a frame that is then skipped.
GN_API gn_result gn_begin_frame(gn_context *context);

// Optional: says that the GPU has finished every frame, and ends the current one. This frees staging memory
// and brings the statistics up to date at once.
GN_API gn_result gn_finish_frames(gn_context *context);

// ---- World ----

typedef struct gn_world_desc {
    uint32_t size;
    gn_tracer tracer;
    bool traces_visibility; // gn_record_visibility will be called, so build gnomon's trees for any tracer
} gn_world_desc;

static inline gn_world_desc gn_default_world(void);

GN_API gn_result gn_create_world(gn_context *context, const gn_world_desc *desc, gn_world **world);

// Safe with frames in flight. Destroys the views that are left. Null is ignored.
GN_API void gn_destroy_world(gn_world *world);

typedef enum gn_wrap {
    GN_WRAP_REPEAT = 0,
    GN_WRAP_CLAMP = 1,
    GN_WRAP_MIRROR = 2,
    GN_WRAP_MAX_ENUM = 0x7fffffff
} gn_wrap;

// The alpha of a texture, which meshes can share. It is read at full resolution.
typedef struct gn_alpha_map_desc {
    uint32_t size;
    uint32_t width, height; // 1 to 32,768
    uint32_t texel_stride;  // bytes from one alpha to the next, as 4 in an RGBA image
    const uint8_t *alphas;  // rows from v = 0, with no gap between them
    gn_wrap wrap_u, wrap_v;
    bool nearest; // otherwise bilinear
} gn_alpha_map_desc;

static inline gn_alpha_map_desc gn_default_alpha_map(void);

GN_API gn_result gn_add_alpha_map(gn_world *world, const gn_alpha_map_desc *desc, gn_alpha_map *map);
GN_API gn_result gn_remove_alpha_map(gn_world *world, gn_alpha_map map); // once no mesh uses it

typedef enum gn_opacity {
    GN_OPACITY_OPAQUE = 0,      // blocks light from both sides
    GN_OPACITY_CUTOUT = 1,      // opaque where alpha >= alpha_cutoff, absent elsewhere
    GN_OPACITY_TRANSLUCENT = 2, // each surface crossed lets through 1 - alpha of the light
    GN_OPACITY_MAX_ENUM = 0x7fffffff
} gn_opacity;

// Strides are in bytes.
typedef struct gn_mesh_desc {
    uint32_t size;
    uint32_t vertex_count, triangle_count;
    VkIndexType index_type; // UINT16 or UINT32
    const void *indices;    // null takes the vertices three by three
    const float *positions; // finite
    const float *normals;   // null is flat; only a visibility buffer's surfaces use them
    uint32_t position_stride, normal_stride;
    bool deformable; // see gn_deform_mesh

    // Where the mesh is not opaque, its alpha is `alpha` times the vertices' and the map's, if it has those.
    gn_opacity opacity;
    float alpha, alpha_cutoff;
    gn_alpha_map alpha_map;
    const float *uvs; // needed with a map; apply any UV transform first
    const float *vertex_alphas;
    uint32_t uv_stride, vertex_alpha_stride;
} gn_mesh_desc;

static inline gn_mesh_desc gn_default_mesh(void);

// The mesh's tree is built by the next gn_record_world.
GN_API gn_result gn_add_mesh(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh);
GN_API gn_result gn_remove_mesh(gn_world *world, gn_mesh mesh); // once no instance uses it

// New vertices for a deformable mesh, in the host's buffer.
typedef struct gn_deform_desc {
    uint32_t size;
    uint32_t position_stride, normal_stride; // multiples of 4
    VkDeviceAddress positions;
    // 0 keeps the last ones. If an earlier call in this frame gave those, its buffer is still read.
    VkDeviceAddress normals;
    float bounds_min[3], bounds_max[3]; // required: they must hold all the new positions
} gn_deform_desc;

static inline gn_deform_desc gn_default_deform(void);

// The next gn_record_world reads the buffer and refits the mesh's tree, in that same frame. If it fails, the
// one after reads the buffer again.
GN_API gn_result gn_deform_mesh(gn_world *world, gn_mesh mesh, const gn_deform_desc *desc);

typedef struct gn_instance_desc {
    uint32_t size;
    gn_mesh mesh;
    uint8_t mask;      // it shadows the lights whose mask shares a bit with this one
    bool moving;       // expected to change often; any change to another instance rebuilds the static tree
    bool double_sided; // gn_record_visibility sees its back faces too
    double world_from_object[3][4];
} gn_instance_desc;

static inline gn_instance_desc gn_default_instance(void);

GN_API gn_result gn_add_instance(gn_world *world, const gn_instance_desc *desc, gn_instance *instance);
GN_API gn_result gn_set_instance(gn_world *world, gn_instance instance, const gn_instance_desc *desc);
GN_API gn_result gn_remove_instance(gn_world *world, gn_instance instance);

typedef enum gn_light_kind {
    GN_LIGHT_SUN = 0,
    GN_LIGHT_POINT = 1,
    GN_LIGHT_SPOT = 2,
    GN_LIGHT_MAX_ENUM = 0x7fffffff
} gn_light_kind;

// Only where a light reaches: its colour and strength stay with the host. A lamp's light comes from its
// centre and spreads over its radius, so what encloses the centre hides all of it, and a wall within the
// radius stops it.
typedef struct gn_light_desc {
    uint32_t size;
    uint32_t id; // the host's own, unique in the world; shaders get lights in rising order of it
    gn_light_kind kind;
    uint8_t mask;
    bool casts_shadow;
    double position[3]; // of a point or spot
    float direction[3]; // in which a sun or spot shines; any length but zero
    float range;        // of a point or spot; 0 is no end, as a range cannot be 0
    float cone_angle;   // of a spot: radians from its axis to its edge, up to pi
    float radius;       // a sun's in radians, below pi / 2; a lamp's as a length; 0 casts a hard shadow
} gn_light_desc;

static inline gn_light_desc gn_default_light(void);

GN_API gn_result gn_add_light(gn_world *world, const gn_light_desc *desc, gn_light *light);
GN_API gn_result gn_set_light(gn_world *world, gn_light light, const gn_light_desc *desc);
GN_API gn_result gn_remove_light(gn_world *world, gn_light light);

typedef struct gn_update_desc {
    uint32_t size;
    // Where precision is best: the camera's position, or a point near all the views.
    double focus[3];
    // Optional, for the QUERY and PIPELINE tracers: the host's own top level, traced in place of the world's
    // instances and taken as opaque. `focus` is then the world position of its origin. The host keeps it
    // alive through the frame, and makes its build visible to the tracer's stage. It must hold only
    // triangles. Its instances' masks meet the lights'.
    VkAccelerationStructureKHR top_level;
} gn_update_desc;

static inline gn_update_desc gn_default_update(void);

// Builds the trees of new meshes, on the CPU, and records the upload of all that has changed. Call it in each
// frame, after the changes and before the world's views. They see the meshes and instances as of this call,
// and the lights as of their own.
GN_API gn_result gn_record_world(gn_world *world, VkCommandBuffer commands, const gn_update_desc *desc);

// ---- View ----

typedef struct gn_view_desc {
    uint32_t size;
    uint32_t width, height; // 1 to GN_MAX_VIEW_SIZE
    uint32_t samples;       // 1, or 4 at Vulkan's standard places
    // Bytes that the lights' answers in the mask may take; 0 is whatever they need. Lights past it, in order
    // of id, read as lit and are counted. The rest of the mask follows from the view's size and the input.
    uint64_t mask_budget;
    bool timed;       // measure the passes; the queue must have timestamps
    bool light_lists; // false tries every light at every pixel, to test the lists against
    bool counts_cost; // for gnomon.glsl's gn_cost
} gn_view_desc;

static inline gn_view_desc gn_default_view(void);

GN_API gn_result gn_create_view(gn_world *world, const gn_view_desc *desc, gn_view **view);

// Both are safe with frames in flight. A new size holds from the view's next gn_record_* call.
GN_API gn_result gn_resize_view(gn_view *view, uint32_t width, uint32_t height);
GN_API void gn_destroy_view(gn_view *view);

// What gnomon.glsl calls `mask`. It is the same for the view's whole life. Shaders may read it once a
// gn_record_shadows or gn_record_points has succeeded. One that fails leaves it as it was, or with no lights.
GN_API VkDeviceAddress gn_get_mask(const gn_view *view);

typedef struct gn_camera {
    uint32_t size;
    bool reversed_depth; // the near plane has depth 1, and an empty sample 0
    double position[3];  // zero, with an ordinary view-projection, costs only precision
    // Column-major, from (world - position) to Vulkan's clip space, with jitter if the frame has any:
    // perspective or orthographic, with or without a far plane. With a viewport of negative height, negate
    // its Y row.
    float clip_from_relative[16];
} gn_camera;

static inline gn_camera gn_default_camera(void);

// Sample s of pixel (x, y) is element (y * width + x) * samples + s of these buffers.
typedef struct gn_visibility_desc {
    uint32_t size;
    VkDeviceAddress visibility; // two uint32 a sample: an instance's index (0 for none) and its triangle
    VkDeviceAddress depth;      // optional: one float a sample
    // 0 finds the nearest surface that is not translucent, and n the n-th nearest translucent one in front of
    // that. From 2 on, `visibility` must still hold the layer before, and a sample that is empty there stays
    // so.
    uint32_t layer;
} gn_visibility_desc;

static inline gn_visibility_desc gn_default_visibility(void);

// Traces camera rays from the near plane, in place of rasterising.
GN_API gn_result gn_record_visibility(gn_view *view, VkCommandBuffer commands, const gn_camera *camera,
                                      const gn_visibility_desc *desc);

// What the host knows of its surfaces, best first. docs/embedding.md says what each gives up.
typedef enum gn_input_kind {
    GN_INPUT_VISIBILITY = 0,      // `buffer` as gn_record_visibility fills it, or `visibility`
    GN_INPUT_SURFACE_NORMALS = 1, // `depth`, and `normals` as RGBA8_UNORM from gn_surface_normals()
    GN_INPUT_DEPTH = 2,           // `depth`, and `normals` if there are any
    GN_INPUT_POSITIONS = 3,       // `positions` and `normals`; covered by `depth`, or else where w is not 0
    GN_INPUT_MAX_ENUM = 0x7fffffff
} gn_input_kind;

typedef enum gn_normal_encoding {
    GN_NORMAL_SIGNED = 0,              // xyz
    GN_NORMAL_UNSIGNED = 1,            // xyz * 0.5 + 0.5
    GN_NORMAL_OCTAHEDRAL_SIGNED = 2,   // in xy, folded where z < 0
    GN_NORMAL_OCTAHEDRAL_UNSIGNED = 3, // the same * 0.5 + 0.5
    GN_NORMAL_MAX_ENUM = 0x7fffffff
} gn_normal_encoding;

// A 2D view of one aspect, with SAMPLED usage and the view's sample count, that holds the viewport.
typedef struct gn_image {
    VkImageView view;
    VkImageLayout layout; // that it is in
    VkFormat format;      // needed for depth and positions, whose rounding sizes the rays' offsets
} gn_image;

typedef struct gn_shadow_desc {
    uint32_t size;
    gn_input_kind input;
    VkDeviceAddress buffer;
    gn_image visibility; // two unsigned channels
    gn_image depth, normals, positions;
    gn_normal_encoding normal_encoding;
    // How far what was drawn may lie from what is traced (levels of detail, wind). Not for a visibility
    // buffer.
    float geometry_gap;
    // The frame that `positions` and `normals` are in: a rotation and an origin.
    double world_from_input[3][4];
    // For each surface in the penumbra of a light with a radius: 1 to GN_MAX_PENUMBRA_RAYS, 32 by default.
    // Above 32 it is rounded up to a multiple of 32. From 256 on, the result is not filtered.
    uint32_t penumbra_rays;
    uint32_t viewport_x, viewport_y; // the view's first texel in these images, and in a light's image
} gn_shadow_desc;

static inline gn_shadow_desc gn_default_shadows(void);

// Fills the view's mask. It holds until the view's next gn_record_shadows or gn_record_points.
GN_API gn_result gn_record_shadows(gn_view *view, VkCommandBuffer commands, const gn_camera *camera,
                                   const gn_shadow_desc *desc);

// Points anywhere, on the screen or off it: particles, fog, probes. They are fastest with neighbours
// together.
typedef struct gn_points_desc {
    uint32_t size;
    uint32_t count; // 1 to GN_MAX_POINTS
    // Four words a point, aligned to 16 bytes: its position less `origin`, as floats, and gn_point_normal()
    // or GN_NO_NORMAL. A point that is not finite is skipped.
    VkDeviceAddress points;
    double origin[3];
    float radius;       // around `origin`, that holds the points; lights that cannot reach it take no memory
    float geometry_gap; // how far a point with a normal may lie from the surface that is traced
    uint32_t penumbra_rays; // as in gn_shadow_desc, but never filtered
} gn_points_desc;

static inline gn_points_desc gn_default_points(void);

// Fills the view's mask for points in place of pixels, whatever the view's size. Shaders read it with
// gn_lights_at_point and gn_point_visibility.
GN_API gn_result gn_record_points(gn_view *view, VkCommandBuffer commands, const gn_points_desc *desc);

// Writes one light's visibility from the mask, averaged over each pixel's covered samples, to an R8_UNORM
// view with STORAGE usage in the GENERAL layout: 1 is lit or empty, 0 is shadowed or out of the light's
// reach.
GN_API gn_result gn_record_light_image(gn_view *view, VkCommandBuffer commands, uint32_t light_id,
                                       VkImageView image);

typedef struct gn_stats {
    uint32_t size;
    gn_tracer tracer; // never AUTO

    // Of the newest frame that is known to have finished. `unfinished_walks` covers all the view's calls in
    // that frame, and the others its last mask.
    uint32_t lights;                // that may reach the view
    uint32_t lights_without_shadow; // for lack of `mask_budget`
    uint32_t unfinished_walks;      // not 0: a CPU driver's limit on loops left the frame inexact
    uint64_t covered_pixels, shadow_rays;
    double light_lists_ms, shadows_ms; // on the GPU, if the view is timed

    // Device memory now: the world's, the view's and the context's.
    uint64_t geometry_bytes, tree_bytes, list_bytes, mask_bytes, staging_bytes;
} gn_stats;

static inline gn_stats gn_default_stats(void);

GN_API gn_result gn_get_stats(const gn_view *view, gn_stats *stats);

#include "defaults.h"

#ifdef __cplusplus
}
#endif

#endif
