// gnomon: ray-traced shadows for a Vulkan 1.3 renderer. This header is the reference, and docs/embedding.md
// is the tutorial.
//
// Objects. A context wraps the application's VkDevice. A world holds meshes, instances, lights and the BVHs
// that rays traverse. A view is a viewport onto a world. It owns a shadow mask: a GPU buffer with each
// light's visibility at each sample, which the application's shaders read through gnomon.glsl or
// gnomon.hlsli.
//
// A frame. Call gn_begin_frame, then gn_record_world for each world, then gn_record_shadows for each view.
//
// Descriptors. Initialise every struct that has a `size` with its gn_default_* function, which sets `size`
// and the defaults. A field defaults to zero unless its comment says otherwise. Later releases add fields
// only at the end, so compiled programs keep working.
//
// Ownership. A call copies what it needs from CPU memory before it returns, unless a field says otherwise.
// The application owns the buffers and images that it passes, and keeps them alive until the GPU has finished
// the frame that uses them.
//
// Errors. A call that fails sends the log callback a message that names the field at fault, and leaves the
// context usable. A gn_create_* or gn_add_* call that fails returns a null object. A gn_record_* call that
// fails may already have recorded commands, so its command buffer must still be submitted.
//
// Command buffers. The gn_record_* functions record compute and transfer work, and must be called outside a
// render pass. The library never submits or waits. Submit each command buffer once, in the order of
// recording, to a single queue that supports compute. Recording overwrites the bound compute or ray-tracing
// pipeline, descriptor set 0 and the push constants.
//
// Synchronisation. Before a gn_record_* call, the application makes its inputs visible to COMPUTE_SHADER
// reads, and orders any earlier use of an output image or buffer before COMPUTE_SHADER writes. The call
// itself waits for earlier reads of the shadow mask on the same queue, and ends with a pipeline barrier that
// makes its results visible to all later commands on that queue. Its barriers do not cover the application's
// other work.
//
// Debugging. If the instance has VK_EXT_debug_utils enabled, passes have labels and objects have names.
//
// Threads. Only one thread at a time may use a context and the objects made from it. Contexts share no state.
// gn_build_mesh and gn_build_alpha_map need no context, and run on any thread.
//
// Coordinates. The world may have either handedness and any unit of length, and all lengths are in that unit.
// Coordinates must be finite and within 1e18 of zero. A transform is a row-major 3 x 4 matrix of doubles with
// the translation in its last column. The front of triangle abc faces cross(b - a, c - a) in object space,
// unless its mesh has `reversed_winding`.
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
#define GN_TILE_SIZE 16               // Pixels along either side of a tile. Regions are made of whole tiles.
#define GN_MAX_VIEW_SIZE 16384        // Pixels along either side of a view.
#define GN_MAX_TRIANGLES 33554432     // Triangles in one mesh.
#define GN_MAX_HANDLES 2097151        // Objects of each kind (mesh, instance, alpha map, light) in one world.
#define GN_MAX_POINTS 67108864        // Points in one call of gn_record_points.
#define GN_MAX_PENUMBRA_RAYS 1024     // Shadow rays from one surface to one soft light.
#define GN_MAX_DIRECTIONS 65536       // Directions in one call of gn_record_sum or gn_record_sensors.
#define GN_MAX_SENSORS 1048576        // Sensors in one call of gn_record_sensors.
#define GN_MAX_SENSOR_RAYS 1073741824 // Sensors times directions, or times groups, in one call.
#define GN_SENSOR_ONE 1073741824      // A weight of 1 in the sums of gn_record_sensors.
#define GN_MAX_SKY_RAYS 1024          // Rays from one surface to the sky.
#define GN_MAX_SKY_SIDE 512           // Texels along either side of the sky's brightness.
#define GN_SKY_TILE_SIZE 32 // Regions of whole squares of this side have exactly the whole view's sky.
#define GN_PEELING_BYTES 8  // A view that peels keeps this much a sample, and 4 a pixel without `packing`.
#define GN_MAX_LAYERS 256   // Translucent layers that one gn_record_visibility can peel.

// Bytes that are enough for one gn_lights of gnomon.glsl, in std430 or scalar layout. A shader may store that
// iterator in a buffer, and a later dispatch may resume it, until the view's mask is filled again.
#define GN_LIGHTS_SIZE 64

typedef enum gn_result {
    GN_SUCCESS = 0,
    GN_ERROR_ARGUMENT = 1,      // A value is out of range, or a call was made out of order.
    GN_ERROR_HANDLE = 2,        // A handle is null, was removed, or belongs to another world.
    GN_ERROR_UNSUPPORTED = 3,   // The device lacks a feature, or the application did not enable it.
    GN_ERROR_HOST_MEMORY = 4,   // An allocation of CPU memory failed.
    GN_ERROR_DEVICE_MEMORY = 5, // An allocation of GPU memory failed.
    GN_ERROR_VULKAN = 6,        // A Vulkan call failed for another reason, such as a lost device.
    GN_RESULT_MAX_ENUM = 0x7fffffff
} gn_result;

typedef struct gn_context gn_context;
typedef struct gn_world gn_world;
typedef struct gn_view gn_view;

// A handle names an object in one world, and is passed by value. Index 0 is the null handle. An index may be
// reused after its object is removed; the generation is what detects a stale handle. Indices are dense, so
// they can index the application's own arrays: an index never exceeds the greatest number of objects of its
// kind that the world has held at once.
typedef struct gn_mesh {
    uint32_t index, generation;
} gn_mesh;

typedef struct gn_alpha_map {
    uint32_t index, generation;
} gn_alpha_map;

// `index` is also the instance ID that a visibility buffer stores.
typedef struct gn_instance {
    uint32_t index, generation;
} gn_instance;

typedef struct gn_light {
    uint32_t index, generation;
} gn_light;

// ---- Context ----

// The back end that traces shadow rays. All tracers give the same hard shadows, and their soft shadows differ
// only in noise.
typedef enum gn_tracer {
    GN_TRACER_AUTO = 0,     // Uses QUERY on a GPU that has ray queries, and BEAM on any other device.
    GN_TRACER_BEAM = 1,     // Traverses gnomon's own BVHs in compute shaders, with no ray-tracing extension.
    GN_TRACER_QUERY = 2,    // Traces the driver's BLAS and TLAS with VK_KHR_ray_query.
    GN_TRACER_PIPELINE = 3, // Traces the driver's BLAS and TLAS with VK_KHR_ray_tracing_pipeline.
    GN_TRACER_MAX_ENUM = 0x7fffffff
} gn_tracer;

// A range of device memory, which the application's `allocate_memory` callback fills in.
typedef struct gn_memory {
    VkDeviceMemory memory; // It must be allocated with VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT.
    VkDeviceSize offset;   // The start of the range in `memory`, in bytes.
    void *mapped;          // A pointer to the start of the range. It is required for HOST_VISIBLE memory.
    void *handle;          // Any value, such as a VmaAllocation. The library passes it to `free_memory`.
} gn_memory;

// The application's job system, as a parallel loop. It must call task(data, i) once for each i below `count`,
// on any threads and in any order, and return when all have finished. A task never waits for another, and
// starts no loop of its own.
typedef void gn_parallel_loop(void *user, uint32_t count, void (*task)(void *data, uint32_t index),
                              void *data);

typedef struct gn_context_desc {
    uint32_t size;
    // How many frames the GPU may have unfinished at once: 1 to GN_MAX_FRAMES_IN_FLIGHT. The default is 2.
    uint32_t frames_in_flight;

    // The library links no Vulkan loader, and gets every Vulkan function through this one.
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    // The instance must be created for Vulkan 1.3 or later. It and the device must outlive the context.
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    // The create info of `device`, with its pNext chain, which tells the library the extensions and features
    // that are enabled. It is read only during gn_create_context. Without it, set `enabled_tracers`.
    const VkDeviceCreateInfo *device_info;

    // The remaining fields are optional. What they refer to must outlive the context.

    // This is passed as the first argument of `log`, `allocate_memory` and `free_memory`.
    void *user;
    // Receives the reason for each failure. The message is valid only during the call.
    void (*log)(void *user, const char *message);
    // Set both of these, or neither, to supply device memory in place of vkAllocateMemory. The library asks
    // for blocks of 16 MiB or more (2 MiB to read back), binds only buffers to them, and suballocates them.
    VkResult (*allocate_memory)(void *user, const VkMemoryRequirements *requirements,
                                VkMemoryPropertyFlags properties, gn_memory *memory);
    void (*free_memory)(void *user, const gn_memory *memory);
    // Allocates all CPU memory. It must be thread-safe, because the threads that build BVHs call it too.
    const VkAllocationCallbacks *host_allocator;
    // Pipelines are compiled by gn_prepare_pipelines, or else in the first frame that needs them, and a cache
    // shortens both. If the cache is EXTERNALLY_SYNCHRONIZED, prepare with a `build_threads` of 1.
    VkPipelineCache pipeline_cache;
    // Threads that build BVHs, counting the caller. 0 uses one per core, within the process's affinity and
    // its cgroup's CPU quota. At most 1024 are used.
    uint32_t build_threads;
    // If several queue families write or read shadow masks, as with async compute, set bit i for each such
    // family i. The library's buffers then use VK_SHARING_MODE_CONCURRENT.
    uint32_t queue_families;
    // If this is set, the library starts no thread, and runs its parallel work here with `user`. It still
    // divides that work for `build_threads` threads, and with 1 it does it all on the calling thread.
    gn_parallel_loop *parallel_loop;
    // This stands in for `device_info`, which must then be null. Set the bit 1 << t for each gn_tracer t
    // whose needs, as gn_get_needs gives them, are enabled on the device.
    uint32_t enabled_tracers;
} gn_context_desc;

static inline gn_context_desc gn_default_context(void);

// The device extensions and features to enable, which gn_get_needs fills in. The feature structs that are
// needed form a pNext chain that starts at `vulkan12`. Either set your own features in them and pass
// &vulkan12 as VkDeviceCreateInfo.pNext, or copy their features into your own chain. The chain points into
// this struct, so do not move or copy the struct once it is filled.
typedef struct gn_needs {
    uint32_t size;
    uint32_t extension_count;
    const char *extensions[16]; // The first `extension_count` are names, in static storage.
    VkPhysicalDeviceVulkan12Features vulkan12;
    VkPhysicalDeviceVulkan13Features vulkan13;
    VkPhysicalDeviceAccelerationStructureFeaturesKHR acceleration_structure;
    VkPhysicalDeviceRayQueryFeaturesKHR ray_query;
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR ray_tracing_pipeline;
} gn_needs;

static inline gn_needs gn_default_needs(void);

// Adds the extensions and features that `tracer` requires to `needs`. Call it before creating the device,
// once for each tracer that you may use. If the physical device cannot run the tracer, it logs "the device
// lacks " followed by what is missing, and returns GN_ERROR_UNSUPPORTED. Of `desc`, only
// `get_instance_proc_addr`, `instance` and `physical_device` are required.
GN_API gn_result gn_get_needs(const gn_context_desc *desc, gn_tracer tracer, gn_needs *needs);

// Creates a context on the application's device. If `device_info` lacks a feature that every tracer requires,
// it logs that feature and returns GN_ERROR_UNSUPPORTED.
GN_API gn_result gn_create_context(const gn_context_desc *desc, gn_context **context);

// Destroys a context with its remaining worlds and views. The GPU must have finished all the commands that
// the context recorded. A null context is ignored.
GN_API void gn_destroy_context(gn_context *context);

// Starts a frame, and must precede the frame's first gn_record_* call. By calling it, the application
// guarantees that the GPU has finished the frame that began `frames_in_flight` calls earlier, whose memory
// the library may then reuse. Every call counts as a frame, even if nothing is submitted for it.
GN_API gn_result gn_begin_frame(gn_context *context);

// Tells the library that the GPU has finished every frame, and ends the current one. Calling it is optional.
// It frees staging memory and updates the statistics at once, instead of `frames_in_flight` frames later. It
// also frees the empty blocks of device memory that gn_begin_frame keeps to use again.
GN_API gn_result gn_finish_frames(gn_context *context);

// ---- World ----

typedef struct gn_world_desc {
    uint32_t size;
    // The tracer is fixed for the life of the world, and the device must have its features enabled.
    gn_tracer tracer;
    // Set this to use gn_record_visibility, which traverses gnomon's own BVHs whatever the tracer. With QUERY
    // or PIPELINE, those BVHs are then built in addition to the driver's.
    bool traces_visibility;
} gn_world_desc;

static inline gn_world_desc gn_default_world(void);

// Creates an empty world, which belongs to the context.
GN_API gn_result gn_create_world(gn_context *context, const gn_world_desc *desc, gn_world **world);

// Destroys a world with its contents and its remaining views. Like every change to a world, this is safe
// while frames are in flight. A null world is ignored.
GN_API void gn_destroy_world(gn_world *world);

// How texture coordinates outside 0 to 1 are treated, as in VkSamplerAddressMode.
typedef enum gn_wrap {
    GN_WRAP_REPEAT = 0,
    GN_WRAP_CLAMP = 1,
    GN_WRAP_MIRROR = 2,
    GN_WRAP_MAX_ENUM = 0x7fffffff
} gn_wrap;

// The alpha channel of a texture, for alpha-tested and translucent meshes. Several meshes can share one map.
// Rays sample it at full resolution, with no mipmaps.
typedef struct gn_alpha_map_desc {
    uint32_t size;
    uint32_t width, height; // Each is 1 to 32,768 texels.
    uint32_t texel_stride;  // Bytes from one alpha to the next, such as 4 for RGBA8. The default is 1.
    const uint8_t *alphas;  // The first alpha, where 255 is opaque. Rows start at v = 0 and have no padding.
    gn_wrap wrap_u, wrap_v;
    bool nearest; // Selects nearest-texel filtering instead of bilinear.
    // Optional colours for gn_mesh_desc.transmittance: three sRGB bytes a texel, in the order of the alphas.
    // With them the map takes 5 bytes a texel instead of 1, and `alphas` may be null, which means 255.
    const uint8_t *transmittances;
    uint32_t transmittance_stride; // Bytes from one texel to the next. The default, 0, means 3.
} gn_alpha_map_desc;

static inline gn_alpha_map_desc gn_default_alpha_map(void);

// Copies an alpha map into the world. The next gn_record_world uploads it.
GN_API gn_result gn_add_alpha_map(gn_world *world, const gn_alpha_map_desc *desc, gn_alpha_map *map);

// Removes an alpha map. It fails while a mesh still uses the map.
GN_API gn_result gn_remove_alpha_map(gn_world *world, gn_alpha_map map);

// How a mesh blocks light. Front and back faces block it alike. The alpha test multiplies alpha by 1.000001
// first, so that rounding in its interpolation cannot cut away an alpha that is exactly at the cutoff.
typedef enum gn_opacity {
    GN_OPACITY_OPAQUE = 0,      // Every triangle blocks all light.
    GN_OPACITY_CUTOUT = 1,      // An alpha test: opaque where alpha >= alpha_cutoff, and absent elsewhere.
    GN_OPACITY_TRANSLUCENT = 2, // Each face transmits 1 - alpha, and alpha times its transmittance.
    GN_OPACITY_MAX_ENUM = 0x7fffffff
} gn_opacity;

// A triangle list in CPU memory. Strides are in bytes, so the attributes may be interleaved. A stride of 0,
// which is the default, means a tightly packed array.
typedef struct gn_mesh_desc {
    uint32_t size;
    // A mesh has 1 to GN_MAX_TRIANGLES triangles, and at most 3 * GN_MAX_TRIANGLES vertices.
    uint32_t vertex_count, triangle_count;
    VkIndexType index_type; // VK_INDEX_TYPE_UINT16, or the default, VK_INDEX_TYPE_UINT32.
    const void *indices;    // Three per triangle. If null, every three consecutive vertices form a triangle.
    const float *positions; // Three floats per vertex, in object space.
    // Optional smooth normals, three floats per vertex. Only GN_INPUT_VISIBILITY uses them, to keep the
    // shadow terminator smooth. Without them the mesh is treated as flat-shaded.
    const float *normals;
    uint32_t position_stride, normal_stride;
    bool deformable; // Allows gn_deform_mesh on this mesh.

    gn_opacity opacity;
    // The alpha of a mesh that is not opaque is the product of `alpha`, its interpolated vertex alpha and its
    // alpha map. `alpha` is 0 to 1 and defaults to 1. `alpha_cutoff` defaults to 0.5.
    float alpha, alpha_cutoff;
    gn_alpha_map alpha_map;     // It is optional.
    const float *uvs;           // Two floats per vertex, required with a map. Apply any UV transform first.
    const float *vertex_alphas; // One float per vertex, or null.
    uint32_t uv_stride, vertex_alpha_stride;
    // Set this for a translucent mesh whose alpha is its outline, as with leaves, hair and decals. Then
    // gn_record_visibility finds nothing where its alpha is 0, and a solid surface from 1023/1024 up. Only
    // the fringe between the two makes layers. Leave it false for glass, which reflects even where it is
    // clear.
    bool alpha_is_coverage;
    uint8_t padding[7]; // It is unused.
    // The mesh is a sheet that light may reach from either side, such as a leaf. The mask then gives each
    // light's visibility on the side that faces it. Only GN_INPUT_VISIBILITY uses this.
    bool thin;
    // The front of triangle abc faces cross(c - a, b - a) instead, as when the vertices have been mirrored.
    bool reversed_winding;
    // The share of red, green and blue that passes where alpha covers a translucent mesh: 0 to 1, and 0 by
    // default. It is multiplied by those of the vertices and of the map. A mesh with any is tinted: it casts
    // coloured shadows, and has no solid parts. They cost more, so give grey glass only an alpha.
    float transmittance[3];
    uint32_t vertex_transmittance_stride;
    const float *vertex_transmittances; // Three floats per vertex, or null.
} gn_mesh_desc;

static inline gn_mesh_desc gn_default_mesh(void);

// Copies a mesh into the world. The next gn_record_world uploads it and builds its BLAS. A mesh casts no
// shadow until an instance places it. Only the vertices that its indices name are read and kept, so many
// meshes may index one large vertex buffer.
GN_API gn_result gn_add_mesh(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh);

// Removes a mesh. It fails while an instance still uses the mesh.
GN_API gn_result gn_remove_mesh(gn_world *world, gn_mesh mesh);

// Streaming. gn_add_alpha_map and gn_add_mesh do their work on the thread that records. The calls below let a
// loader thread do it instead. Those that take no world may be called on any number of threads at once.

// An alpha map or a mesh with its BVH, checked and packed in CPU memory. It never changes, belongs to no
// context, and may be added any number of times, to any worlds that it suits.
typedef struct gn_built_alpha_map gn_built_alpha_map;
typedef struct gn_built_mesh gn_built_mesh;

// All that a build needs to know of a world. It is plain data, which may be copied, changed and shared.
typedef struct gn_build_desc {
    uint32_t size;
    // Children in a node of gnomon's own BVHs, which depends on the device. It is 0 for a world that has only
    // the driver's.
    uint32_t bvh_width;
    // These are as in gn_context_desc. The callbacks are called on the threads that build, and the allocator
    // must outlive what is built and the worlds that take it.
    void *user;
    void (*log)(void *user, const char *message);
    const VkAllocationCallbacks *host_allocator;
    gn_parallel_loop *parallel_loop;
    uint32_t build_threads;
} gn_build_desc;

static inline gn_build_desc gn_default_build(void);

// Fills in `build`, which must come from gn_default_build, from a world and its context.
GN_API gn_result gn_get_build_desc(const gn_world *world, gn_build_desc *build);

// These build an alpha map and a mesh, or give null if they fail. A mesh takes its alpha map as `map`, which
// may be null, in place of `desc.alpha_map`.
GN_API gn_result gn_build_alpha_map(const gn_build_desc *build, const gn_alpha_map_desc *desc,
                                    gn_built_alpha_map **built);
GN_API gn_result gn_build_mesh(const gn_build_desc *build, const gn_mesh_desc *desc,
                               const gn_built_alpha_map *map, gn_built_mesh **built);

// These add what was built, and copy nothing yet. Later calls of gn_record_world upload `upload_budget` bytes
// of it at a time: the maps first, and then the meshes in the order of adding. `map` must be the world's
// handle for the map that the mesh was built with, and is not read if the mesh is opaque or has none. They
// are removed like any others, whether or not they are ready. One too large for the device's buffers is
// refused.
GN_API gn_result gn_add_built_alpha_map(gn_world *world, gn_built_alpha_map *built, gn_alpha_map *map);
GN_API gn_result gn_add_built_mesh(gn_world *world, gn_built_mesh *built, gn_alpha_map map, gn_mesh *mesh);

// Returns whether a mesh and its alpha map are uploaded in full, or false for a bad handle. A mesh may be
// placed or deformed before that, and its shadow never lags: the next gn_record_world then uploads all the
// rest, whatever the budget.
GN_API bool gn_is_mesh_ready(const gn_world *world, gn_mesh mesh);

// These give up what was built, and ignore null. They are safe at any time, because a world keeps what it has
// yet to upload. Freeing many megabytes takes milliseconds, so call them on the loader thread once the mesh
// is ready: if the world is the last to let go, gn_record_world pays.
GN_API void gn_release_built_alpha_map(gn_built_alpha_map *built);
GN_API void gn_release_built_mesh(gn_built_mesh *built);

// New vertices for a deformable mesh, in the application's GPU buffer, such as the output of a skinning pass.
// The number of vertices and the indices stay the same. An address or a stride is a multiple of 4, or of 2
// for a format of 16-bit channels. Buffers are read in whole 4-byte words.
typedef struct gn_deform_desc {
    uint32_t size;
    // These are in bytes, and at least one value's size. The default, 0, is the size of the format.
    uint32_t position_stride, normal_stride;
    // One per vertex, in object space. One that is not finite, or is beyond 1e18, goes to the box's centre.
    VkDeviceAddress positions;
    // One per vertex, allowed only if the mesh was added with normals. 0 keeps the previous normals. If those
    // were passed since the last gn_record_world, their buffer has yet to be read.
    VkDeviceAddress normals;
    float bounds_min[3], bounds_max[3]; // A required box in object space that contains every new position.
    // Each is the default, VK_FORMAT_R32G32B32_SFLOAT, or R16G16B16_SFLOAT, _SNORM or _UNORM, or one of those
    // with a fourth channel, which is not read. They may also be R8G8B8A8 or A2B10G10R10, _SNORM or _UNORM.
    // A UNORM normal holds n * 0.5 + 0.5.
    VkFormat position_format, normal_format;
    // A position is its stored value * position_scale + position_offset. The scale defaults to 1.
    float position_scale[3], position_offset[3];
} gn_deform_desc;

static inline gn_deform_desc gn_default_deform(void);

// Schedules a refit. The commands of the next gn_record_world copy the vertices and refit the mesh's BLAS, so
// shadows follow in that same frame. If that call fails, the one after it reads the buffer again.
GN_API gn_result gn_deform_mesh(gn_world *world, gn_mesh mesh, const gn_deform_desc *desc);

// Adds another deformable mesh like `source`, which must be deformable, as for each figure of a crowd. It
// builds nothing: the two share their indices, alpha and the shape of their BLAS, and each has vertices of
// its own. The copy starts with those that the last gn_record_world left in `source`, or else with those that
// `source` was added with. It casts shadows as soon as `source` does. They may be removed in any order,
// but a source from gn_add_device_mesh then still has its buffers read, for the copy.
GN_API gn_result gn_copy_mesh(gn_world *world, gn_mesh source, gn_mesh *copy);

// A mesh's arrays in the application's GPU buffers. Each stands for the pointer of its name in gn_mesh_desc,
// and follows the rules of gn_deform_desc, as do the other fields that the two have in common.
typedef struct gn_mesh_buffers {
    uint32_t size;
    // UVs are the default, VK_FORMAT_R32G32_SFLOAT, or R16G16_SFLOAT, _SNORM or _UNORM.
    VkFormat position_format, normal_format, uv_format;
    VkDeviceAddress indices, positions, normals, uvs, vertex_alphas;
    float position_scale[3], position_offset[3];
    float bounds_min[3], bounds_max[3]; // The box need hold only the positions that the indices name.
    VkDeviceAddress vertex_transmittances;
    VkFormat vertex_transmittance_format; // It is one of those of positions.
} gn_mesh_buffers;

static inline gn_mesh_buffers gn_default_mesh_buffers(void);

// Adds a mesh that is only in GPU memory. `desc` gives its counts, strides and opacity, and its pointers must
// be null. The commands of the next gn_record_world copy the buffers and build the BLAS on the GPU, so it
// casts shadows in that same frame. If that call fails, the one after it reads the buffers again. A triangle
// with an index past the vertices is left out. So is one with a position that is not finite, unless the mesh
// is deformable.
GN_API gn_result gn_add_device_mesh(gn_world *world, const gn_mesh_desc *desc, const gn_mesh_buffers *buffers,
                                    gn_mesh *mesh);

// An instance places a mesh in the world. Many instances can share one mesh.
typedef struct gn_instance_desc {
    uint32_t size;
    gn_mesh mesh;
    // The instance blocks a light only if this and the light's `mask` share a bit. The default is 0xff.
    uint8_t mask;
    // Set this if the instance changes often. Moving instances have a TLAS of their own, which is quicker to
    // change and a little slower to trace. Instances of a deformable mesh always move.
    bool moving;
    // Turns off back-face culling in gn_record_visibility. It has no effect on what blocks a shadow ray.
    bool double_sided;
    double world_from_object[3][4]; // It may scale, shear and mirror. The default is the identity.
} gn_instance_desc;

static inline gn_instance_desc gn_default_instance(void);

// These add, replace and remove an instance. Each takes effect at the next gn_record_world. gn_set_instance
// replaces every field, the mesh included, and keeps the handle. Setting what an instance already has costs
// nothing later.
GN_API gn_result gn_add_instance(gn_world *world, const gn_instance_desc *desc, gn_instance *instance);
GN_API gn_result gn_set_instance(gn_world *world, gn_instance instance, const gn_instance_desc *desc);
GN_API gn_result gn_remove_instance(gn_world *world, gn_instance instance);

// Sets the transforms of `count` instances, and leaves their other fields. `world_from_object` holds twelve
// doubles for each, laid out as in gn_instance_desc. If one is refused, only those before it are set.
GN_API gn_result gn_set_transforms(gn_world *world, uint32_t count, const gn_instance *instances,
                                   const double *world_from_object);

typedef enum gn_light_kind {
    GN_LIGHT_SUN = 0,   // A directional light, infinitely far away.
    GN_LIGHT_POINT = 1, // It shines from a position in all directions.
    GN_LIGHT_SPOT = 2,  // It shines from a position within a cone.
    GN_LIGHT_MAX_ENUM = 0x7fffffff
} gn_light_kind;

// A light's geometry. Its colour, intensity and falloff stay with the application.
typedef struct gn_light_desc {
    uint32_t size;
    // The application's own ID for the light, such as an index into its array of lights. It must be unique in
    // the world. Shaders identify lights by it, and iterate over them in increasing order of it.
    uint32_t id;
    gn_light_kind kind;
    // Only instances whose `mask` shares a bit with this one block the light. The default is 0xff.
    uint8_t mask;
    // The default is true. If it is false, the light stays in the light lists, costs no rays and reads as 1.
    bool casts_shadow;
    double position[3]; // The centre of a point or spot light, in world space.
    // The direction in which a sun or spot light shines. It need not be normalised, but must not be zero. The
    // default is (0, -1, 0).
    float direction[3];
    // The distance that a point or spot light reaches. 0 is unlimited.
    float range;
    // The angle from a spot light's axis to the edge of its cone, 0 to pi radians. The default is pi / 4.
    float cone_angle;
    // The size of the light, where 0 gives hard shadows. For a sun it is the angular radius, below pi / 2
    // radians. For a point or spot light it is a length. That light spreads from its centre over the radius,
    // so a mesh around the centre hides all of it, and it does not leak through a wall within the radius.
    float radius;
} gn_light_desc;

static inline gn_light_desc gn_default_light(void);

// These add, replace and remove a light. Each takes effect at the next gn_record_shadows or gn_record_points.
// gn_set_light replaces every field, the ID included, and keeps the handle.
GN_API gn_result gn_add_light(gn_world *world, const gn_light_desc *desc, gn_light *light);
GN_API gn_result gn_set_light(gn_world *world, gn_light light, const gn_light_desc *desc);
GN_API gn_result gn_remove_light(gn_world *world, gn_light light);

typedef struct gn_update_desc {
    uint32_t size;
    // The world position around which the GPU's floats are most precise. Pass the camera's position, or a
    // point near all of the views.
    double focus[3];
    // Optional, and only for the QUERY and PIPELINE tracers: the application's own TLAS, which is traced in
    // place of the world's instances. `focus` must then be the world position of that TLAS's origin. It must
    // hold only triangles, which are all treated as opaque, and its instance masks are tested against each
    // light's `mask`. Keep it alive until the frame has finished, and make its build visible to the
    // COMPUTE_SHADER stage for QUERY, or to RAY_TRACING_SHADER for PIPELINE.
    VkAccelerationStructureKHR top_level;
    // About this many bytes of built meshes and alpha maps that nothing uses yet are uploaded. Their other
    // costs, such as a new block of device memory, count as bytes too. The default is 2 MiB. 0 pauses the
    // uploads, and UINT64_MAX suits a loading screen.
    uint64_t upload_budget;
} gn_update_desc;

static inline gn_update_desc gn_default_update(void);

// Records the uploads, BVH builds and refits for everything that has changed in the world. gnomon's own BVHs
// are built on the CPU during the call, so it takes longer after meshes are added. Call it in every frame,
// after changing meshes and instances, and before any gn_record_* call on the world's views.
GN_API gn_result gn_record_world(gn_world *world, VkCommandBuffer commands, const gn_update_desc *desc);

// ---- View ----

typedef struct gn_view_desc {
    uint32_t size;
    uint32_t width, height; // Each is 1 to GN_MAX_VIEW_SIZE pixels.
    uint32_t samples;       // Samples per pixel: the default of 1, or 4 at Vulkan's standard MSAA locations.
    // A limit, in bytes, on the per-light part of the shadow mask. 0 is unlimited. Lights get memory in order
    // of ID, and one that does not fit casts no shadow and counts in gn_stats.lights_without_shadow. The rest
    // of the mask has a size that depends only on the view's size and the kind of input.
    uint64_t mask_budget;
    // Measures the GPU times in gn_stats. The queue must support timestamps.
    bool timed;
    // The default is true. False turns off light culling and tries every light at every pixel, which is slow
    // and serves to test the culling.
    bool light_lists;
    // Counts traversal steps, which shaders can read with gn_cost to draw a heat map.
    bool counts_cost;
} gn_view_desc;

static inline gn_view_desc gn_default_view(void);

// Creates a view, which belongs to the world. The views of one world share its BVHs.
GN_API gn_result gn_create_view(gn_world *world, const gn_view_desc *desc, gn_view **view);

// Sets the size, in pixels, for the view's next gn_record_* calls. This is safe while frames are in flight. A
// view keeps its memory when it shrinks, so dynamic resolution may call this in every frame. The view's
// region becomes the whole of it again.
GN_API gn_result gn_resize_view(gn_view *view, uint32_t width, uint32_t height);

// A rectangle of a view, and a range of its lights. A view that would take too much memory or time at once
// can be recorded one region after another, with the same camera. Each gives exactly the answers that the
// whole view would, except that normals which are taken from neighbouring depths or positions see no
// neighbour outside the rectangle.
typedef struct gn_region {
    uint32_t size;
    // The top left pixel, which must be in the view. Both are multiples of GN_TILE_SIZE.
    uint32_t x, y;
    // The rectangle is clipped to the view, and these default to GN_MAX_VIEW_SIZE. Each is a multiple of
    // GN_TILE_SIZE, unless it reaches the view's edge.
    uint32_t width, height;
    // The mask holds only the lights whose IDs are in this range, ends included. The default is every ID.
    uint32_t first_light_id, last_light_id;
} gn_region;

static inline gn_region gn_default_region(void);

// Limits the view's next gn_record_* calls to a region, and their memory and time with it. The clipped
// rectangle then stands for the viewport in all but the camera: visibility buffers have its size,
// `viewport_x` and `viewport_y` locate its corner in the images, and shaders count the mask's pixels from
// that corner. gn_record_points heeds only the range of lights.
GN_API gn_result gn_set_region(gn_view *view, const gn_region *region);

// Destroys a view and its shadow mask. This is safe while frames are in flight. A null view is ignored.
GN_API void gn_destroy_view(gn_view *view);

// Returns the address of the view's shadow mask, which the functions in gnomon.glsl take as `mask`. The
// address never changes. Shaders may read it once gn_record_shadows or gn_record_points has succeeded. If a
// later call fails, the mask is either unchanged or holds no lights.
GN_API VkDeviceAddress gn_get_mask(const gn_view *view);

// The camera that the frame is drawn with. The viewport's depth range must be 0 to 1.
typedef struct gn_camera {
    uint32_t size;
    // Set this for reversed Z, where the near plane has depth 1 and an empty sample has depth 0.
    bool reversed_depth;
    // The camera's world position. It may be left zero with an ordinary view-projection matrix, which loses
    // precision as the camera moves away from the origin.
    double position[3];
    // The camera-relative view-projection matrix, column-major: it takes a world position minus `position` to
    // Vulkan's clip space. It may be perspective or orthographic, and its far plane may be infinite. Include
    // the frame's jitter, if any. If the viewport has a negative height, negate the matrix's Y row.
    float clip_from_relative[16];
} gn_camera;

static inline gn_camera gn_default_camera(void);

// The application's buffers that gn_record_visibility writes. Each has width * height * samples elements, and
// sample s of pixel (x, y) is element (y * width + x) * samples + s.
typedef struct gn_visibility_desc {
    uint32_t size;
    // The visibility buffer, aligned to 8 bytes. An element is two uint32 values: the gn_instance.index of
    // the hit, or 0 for a miss, and the index of the triangle in its mesh.
    VkDeviceAddress visibility;
    // An optional depth buffer of one float per sample, aligned to 4 bytes. A miss has the far plane's depth.
    VkDeviceAddress depth;
    // The layer for depth peeling. Layer 0 is the nearest surface that is not translucent. Layer n is the
    // n-th nearest translucent surface in front of that. For n of 2 or more, `visibility` must still hold
    // layer n - 1, and a sample that is empty there stays empty. A layer resumes the one before if that was
    // the view's last peeling, with the same frame, camera and buffer. Otherwise it is peeled from the start,
    // and must not be above GN_MAX_LAYERS.
    uint32_t layer;
    // An optional buffer of one uint32 per pixel, aligned to 8 bytes, which packs sparse layers into fewer
    // calls. A pixel that has no layer may then hold a later layer of a nearby pixel, as packing.glsl reads
    // it. Only meshes with `alpha_is_coverage` move. `layer` then counts the calls, which must follow each
    // other from 0 or 1 with the same camera and world, and may span frames. Starting from 0 saves a walk.
    VkDeviceAddress packing;
} gn_visibility_desc;

static inline gn_visibility_desc gn_default_visibility(void);

// Fills a visibility buffer by tracing primary rays from the near plane, as an alternative to rasterising.
// The world must have been created with `traces_visibility`, and must not be using the application's TLAS.
GN_API gn_result gn_record_visibility(gn_view *view, VkCommandBuffer commands, const gn_camera *camera,
                                      const gn_visibility_desc *desc);

// How the application describes the visible surfaces, from the most accurate kind to the least. Each names
// the fields of gn_shadow_desc that it reads, and docs/embedding.md compares their artefacts. Ray offsets are
// derived from the input's rounding error, so there is no bias or epsilon to tune.
typedef enum gn_input_kind {
    // A visibility buffer, in either `buffer` or `visibility`. It cannot be used with the application's TLAS.
    GN_INPUT_VISIBILITY = 0,
    // `depth`, and `normals` as an R8G8B8A8_UNORM target written with gn_surface_normals() from normals.glsl.
    GN_INPUT_SURFACE_NORMALS = 1,
    // `depth`, and optionally a G-buffer's `normals`.
    GN_INPUT_DEPTH = 2,
    // A G-buffer's `positions` and `normals`. A sample is empty if `depth` says so or, without `depth`, if
    // its position has a w of 0.
    GN_INPUT_POSITIONS = 3,
    GN_INPUT_MAX_ENUM = 0x7fffffff
} gn_input_kind;

// How a G-buffer stores its normal n.
typedef enum gn_normal_encoding {
    GN_NORMAL_SIGNED = 0,              // The xyz channels hold n.
    GN_NORMAL_UNSIGNED = 1,            // The xyz channels hold n * 0.5 + 0.5.
    GN_NORMAL_OCTAHEDRAL_SIGNED = 2,   // The xy channels hold n's octahedral encoding, folded where z < 0.
    GN_NORMAL_OCTAHEDRAL_UNSIGNED = 3, // The xy channels hold that encoding * 0.5 + 0.5.
    GN_NORMAL_MAX_ENUM = 0x7fffffff
} gn_normal_encoding;

// An input image. It must have SAMPLED usage and the gn_view's sample count, and must contain the viewport.
typedef struct gn_image {
    VkImageView view;     // A 2D view of a single aspect.
    VkImageLayout layout; // The image's current layout, which must allow sampling. The library leaves it so.
    VkFormat format;      // It is required for depth and positions, whose precision sets the ray offsets.
} gn_image;

typedef struct gn_shadow_desc {
    uint32_t size;
    gn_input_kind input;
    VkDeviceAddress buffer; // A visibility buffer in the layout of gn_visibility_desc.visibility.
    gn_image visibility;    // The same two values as an image with two unsigned integer channels.
    // `depth` is a depth buffer of 16, 24 or 32 bits, or a copy of one in R16_UNORM or R32_SFLOAT; linear
    // depth does not work. `positions` is R16G16B16A16_SFLOAT or R32G32B32A32_SFLOAT. None may be sRGB.
    gn_image depth, normals, positions;
    gn_normal_encoding normal_encoding; // It applies to GN_INPUT_DEPTH and GN_INPUT_POSITIONS.
    // The greatest distance between the geometry that was drawn and the geometry that is traced, as with
    // levels of detail or wind. Rays start this much farther from the surface. It does not apply to
    // GN_INPUT_VISIBILITY.
    float geometry_gap;
    // The space of `positions` and `normals`, if they are in view space or relative to the camera. It may
    // rotate, mirror and translate, but not scale. The default is the identity.
    double world_from_input[3][4];
    // Shadow rays for each surface in the penumbra of a light that has a radius: 1 to GN_MAX_PENUMBRA_RAYS.
    // The default is 32, and larger counts are rounded up to a multiple of 32. With fewer than 256, the
    // result is denoised by a spatial filter.
    uint32_t penumbra_rays;
    // The texel at which the viewport starts, both in these images and in gn_record_light_image's.
    uint32_t viewport_x, viewport_y;
    // If `buffer` holds a packed layer, this is its gn_visibility_desc.packing. The mask's pixels are then
    // those of the buffer, and not those of the screen.
    VkDeviceAddress packing;
    // Only gn_estimate_shadows reads this. If it is not null, the estimate includes a gn_record_sky with it.
    const struct gn_sky_desc *estimated_sky;
    // Antialiases the edges of hard shadows, in a view of 4 samples. The samples beside an edge trace rays of
    // their own, and a surface's visibility is the mean over its samples. Shaders read it as they always do.
    // Each hard light then takes 144 more bytes for each tile that it may reach, outside `mask_budget`.
    bool antialiases;
    // These two optional images are read like `normals`, but only in their red channel, which the view's
    // swizzle may take from any other. They and `gap_per_distance` do not apply to GN_INPUT_VISIBILITY.
    gn_image thin;       // Where it is above 0, the surface is thin, as in gn_mesh_desc.
    gn_image gap_scales; // It multiplies `geometry_gap` at each sample, and is clamped to 0 to 1.
    // The gap grows by this share of a sample's distance from the camera, 0 to 1/4, whatever its scale.
    float gap_per_distance;
    // It moves the samples of soft lights. With TAA, pass the frame's number, and the noise averages out.
    uint32_t noise_seed;
} gn_shadow_desc;

static inline gn_shadow_desc gn_default_shadows(void);

// Culls the lights and traces shadow rays from every visible surface into the view's shadow mask. The mask
// keeps the result until the view's next gn_record_shadows or gn_record_points.
GN_API gn_result gn_record_shadows(gn_view *view, VkCommandBuffer commands, const gn_camera *camera,
                                   const gn_shadow_desc *desc);

// What a call of gn_record_shadows would take.
typedef struct gn_estimate {
    uint32_t size;
    uint32_t lights; // Lights that may reach the region.
    // The pixels of the tiles that each of those lights may reach, summed. It measures the most shading.
    uint64_t light_pixels;
    // The shadow rays, if each pixel showed one surface and it were in the penumbra of all the lights that
    // may reach its tile. It is a measure of the most work, and most frames trace far fewer.
    uint64_t shadow_rays;
    // The sum of gn_stats's `list_bytes` and `mask_bytes` after the call, rounded up. The first is for a new
    // view. The second is for this one, which keeps the memory of its earlier calls. Inputs with a depth or
    // positions may take more near translucent meshes, by their rounding error and their gap.
    uint64_t needed_bytes, held_bytes;
    uint64_t sky_rays; // As `shadow_rays`, for `estimated_sky`.
} gn_estimate;

static inline gn_estimate gn_default_estimate(void);

// Fills in `estimate`, which must come from gn_default_estimate, for the view's region and the lights as they
// are now. It records nothing, and needs no open frame. Of `desc`, it reads only `input`, `penumbra_rays`,
// `estimated_sky`, `antialiases`, `gap_per_distance`, and whether `buffer`, `thin` and `gap_scales` are set.
// Further estimates and recordings with the same camera and lights share its work.
GN_API gn_result gn_estimate_shadows(gn_view *view, const gn_camera *camera, const gn_shadow_desc *desc,
                                     gn_estimate *estimate);

// Points to shadow anywhere in the world, on or off the screen, such as particles, fog samples or probes.
// Tracing is fastest when points that are close in space are close in the buffer.
typedef struct gn_points_desc {
    uint32_t size;
    uint32_t count; // 1 to GN_MAX_POINTS.
    // The application's buffer, aligned to 16 bytes. A point is three floats, its position minus `origin`,
    // then a uint32 from normals.glsl: gn_point_normal() or GN_NO_NORMAL. Non-finite points are skipped.
    VkDeviceAddress points;
    double origin[3]; // The world position from which the points are measured.
    // The radius of a sphere around `origin` that contains all the points. Lights that cannot reach the
    // sphere take no memory. The default, 1e18, excludes none.
    float radius;
    // The greatest distance between a point that has a normal and the traced surface that it belongs to.
    float geometry_gap;
    uint32_t penumbra_rays; // As in gn_shadow_desc, except that the result is never filtered.
    uint32_t padding;       // It is unused.
    uint32_t noise_seed;    // As in gn_shadow_desc.
    bool thin;              // The points that have a normal lie on thin surfaces, as in gn_mesh_desc.
} gn_points_desc;

static inline gn_points_desc gn_default_points(void);

// Fills the view's shadow mask for a list of points instead of its pixels, whatever the view's size. Shaders
// read the result with gn_lights_at_point and gn_point_visibility.
GN_API gn_result gn_record_points(gn_view *view, VkCommandBuffer commands, const gn_points_desc *desc);

// Writes one light's visibility to an image, for shaders that do not include gnomon.glsl. It reads the mask
// from the view's last gn_record_shadows. `image` must be an R8_UNORM view with STORAGE usage, in the GENERAL
// layout. Each texel is the average over the pixel's covered samples: 1 is lit, and 0 is shadowed or beyond
// the light's range or cone. A pixel where nothing was drawn gets 1.
GN_API gn_result gn_record_light_image(gn_view *view, VkCommandBuffer commands, uint32_t light_id,
                                       VkImageView image);

// Does the same with the colours of tinted shadows. `image` must be an R8G8B8A8_UNORM view. Red, green and
// blue are the linear shares that arrive, and alpha is their luminance.
GN_API gn_result gn_record_light_color_image(gn_view *view, VkCommandBuffer commands, uint32_t light_id,
                                             VkImageView image);

typedef struct gn_direction {
    float toward[3]; // It points away from the surfaces, in world space. It need not be normalised.
    float weight;    // 0 to 1e18.
} gn_direction;

// Many parallel lights at once, such as a year of suns, of which only the total is kept.
typedef struct gn_sum_desc {
    uint32_t size;
    uint32_t count; // 1 to GN_MAX_DIRECTIONS.
    const gn_direction *directions;
    // The default is true, which multiplies each weight by the cosine to the surface's normal. Either way, a
    // direction counts only for the surfaces that face it. A point with no normal has them all, as they are.
    bool weighs_by_cosine;
    uint8_t mask; // As in gn_light_desc.
    float reach;  // The length of the rays. 0 is unlimited.
    // If this is not 0, gn_openness.contact_share counts only what is this near. Each ray is then traced in
    // two legs, which costs more.
    float contact_reach;
} gn_sum_desc;

static inline gn_sum_desc gn_default_sum(void);

// Finds how much of the directions' weight is open, for each surface or point of the view's mask. It takes 16
// bytes for each sample or point, or 20 with tinted meshes, however many directions there are. Shaders read
// the result with gn_openness_at or gn_openness_at_point, until the view's next sum or mask.
//
// Call it after gn_record_shadows or gn_record_points, in the same frame, with no gn_record_world, and no
// gn_record_visibility on the view, in between. The buffers that the earlier call read must still hold what
// they did, but its images need not. The world need have no lights. If it fails for any reason but a bad
// argument, the mask keeps its lights and has no sum.
GN_API gn_result gn_record_sum(gn_view *view, VkCommandBuffer commands, const gn_sum_desc *desc);

// The same sum for points with exact normals, with a subtotal for each group of directions, such as each day
// of a year of suns. It is made for thousands of directions, and is as fast for scattered points as for a
// grid.
typedef struct gn_sensors_desc {
    uint32_t size;
    uint32_t count; // 1 to GN_MAX_SENSORS, within GN_MAX_SENSOR_RAYS.
    // The application's buffer, aligned to 8 bytes. A sensor is six floats: its position minus `origin`, and
    // its normal. It may lie exactly on a surface. One that is not finite, or has no normal, is skipped.
    VkDeviceAddress sensors;
    double origin[3];
    uint32_t direction_count, group_count; // Each is 1 to GN_MAX_DIRECTIONS. One group is the default.
    const gn_direction *directions;        // Each weight is at most 1, and those of a group sum to at most 3.
    const uint32_t *groups; // The group of each direction, from 0. Null puts them all in the first.
    // The application's buffer, aligned to 8 bytes. It has `group_count` uint32 values for each sensor in
    // turn.
    VkDeviceAddress sums;
    bool weighs_by_cosine; // These two are as in gn_sum_desc.
    uint8_t mask;
    bool are_clear; // The application has moved the sensors off their surfaces, so rays start just there.
} gn_sensors_desc;

static inline gn_sensors_desc gn_default_sensors(void);

// Adds the open weight of each direction to its group's sum, in units of 1 / GN_SENSOR_ONE. So clear the sums
// first, and call it again for more directions. Behind tinted glass, it adds the luminance. A sensor's sums
// do not depend on the other sensors. The view's mask is neither read nor changed. The world must be as
// gn_record_visibility needs it.
GN_API gn_result gn_record_sensors(gn_view *view, VkCommandBuffer commands, const gn_sensors_desc *desc);

typedef struct gn_sky_desc {
    uint32_t size;
    // The rays from each surface, on average: 1 to GN_MAX_SKY_RAYS, where fewer than 3 count as 3. The
    // default, 3, is for real time, and 32 suits a still. With fewer than 256, neighbouring pixels take
    // different directions and a spatial filter merges them. Points are never filtered.
    uint32_t rays;
    // These are as in gn_sum_desc. A `reach` gives ambient occlusion.
    uint8_t mask;
    float reach, contact_reach;
    // The sky's luminance in any unit, or null for an even sky. More of the rays go where it is bright, so
    // leave out a sun that is a light of its own. It is an equirectangular map in host memory, with its rows
    // from +Y down to -Y. The middle of a row faces -Z, and +X is a quarter of the row to the right of that.
    const float *brightness;
    uint32_t brightness_width, brightness_height; // Each is 1 to GN_MAX_SKY_SIDE, and 64 x 32 is plenty.
    uint32_t noise_seed; // It moves the directions, as gn_shadow_desc's does the samples of soft lights.
    // Finds the sky on the far side of thin surfaces instead. Other surfaces then trace nothing, and face no
    // direction. It is not for points.
    bool far_side;
} gn_sky_desc;

static inline gn_sky_desc gn_default_sky(void);

// Does as gn_record_sum does, with directions all over the sphere, weighted by the cosine and the brightness.
// gn_openness.share is then the share of the sky's light that arrives. The weights sum to 1 before the
// cosine, so an open surface under an even sky has a `sum` of 1/4.
GN_API gn_result gn_record_sky(gn_view *view, VkCommandBuffer commands, const gn_sky_desc *desc);

// Writes the view's last sum or sky to an image, as gn_record_light_image does for a light. `image` must be
// an R8G8B8A8_UNORM view. Alpha is the open share, and red, green and blue are the open direction * 0.5 +
// 0.5.
GN_API gn_result gn_record_sky_image(gn_view *view, VkCommandBuffer commands, VkImageView image);

// What a view and its world will be used for. Each feature multiplies the pipelines of those that it combines
// with, so name only what you use.
typedef enum gn_feature {
    // The inputs of gn_record_shadows, and gn_record_points.
    GN_FEATURE_VISIBILITY_BUFFER = 1 << 0, // GN_INPUT_VISIBILITY with `buffer`.
    GN_FEATURE_VISIBILITY_IMAGE = 1 << 1,  // GN_INPUT_VISIBILITY with `visibility`.
    GN_FEATURE_SURFACE_NORMALS = 1 << 2,   // GN_INPUT_SURFACE_NORMALS.
    GN_FEATURE_DEPTH = 1 << 3,             // GN_INPUT_DEPTH without `normals`.
    GN_FEATURE_GBUFFER = 1 << 4,           // GN_INPUT_DEPTH with `normals`, or GN_INPUT_POSITIONS.
    GN_FEATURE_POINTS = 1 << 5,

    GN_FEATURE_CUTOUTS = 1 << 6,      // Meshes with GN_OPACITY_CUTOUT.
    GN_FEATURE_TRANSLUCENCY = 1 << 7, // Meshes with GN_OPACITY_TRANSLUCENT.
    GN_FEATURE_DEFORMING = 1 << 8,    // Deformable meshes, and geometry from device buffers.
    GN_FEATURE_SOFT_LIGHTS = 1 << 9,  // Suns and lamps with a radius. Hard lights are always prepared.

    GN_FEATURE_ANTIALIASING = 1 << 10,      // gn_shadow_desc.antialiases.
    GN_FEATURE_SKY = 1 << 11,               // gn_record_sky and gn_record_sum.
    GN_FEATURE_IMAGES = 1 << 12,            // The gn_record_*_image calls.
    GN_FEATURE_TRACED_VISIBILITY = 1 << 13, // gn_record_visibility. Its layers need TRANSLUCENCY.
    GN_FEATURE_PACKING = 1 << 14,           // The `packing` of gn_visibility_desc and gn_shadow_desc.
    GN_FEATURE_THIN = 1 << 15,              // The `thin` of meshes, of gn_shadow_desc and of points.
    GN_FEATURE_VARYING_GAP = 1 << 16,       // gn_shadow_desc.gap_scales and gap_per_distance.
    GN_FEATURE_TINTS = 1 << 17,             // Meshes with a `transmittance`. It implies TRANSLUCENCY.
    GN_FEATURE_FAR_SKY = 1 << 18,           // gn_sky_desc.far_side.
    GN_FEATURE_SENSORS = 1 << 19,           // gn_record_sensors.
    GN_FEATURE_MAX_ENUM = 0x7fffffff
} gn_feature;

typedef struct gn_prepare_desc {
    uint32_t size;
    // A set of gn_feature bits. It needs an input, TRACED_VISIBILITY or SENSORS, unless it is just DEFORMING.
    uint32_t features;
    // The count that frames will usually pass. Any other runs on slower, general kernels. The default is 32.
    uint32_t penumbra_rays;
    // The fewest pixels that the view will have. Setting it skips the kernels that only smaller views need.
    uint32_t least_pixels;
} gn_prepare_desc;

static inline gn_prepare_desc gn_default_prepare(void);

// Compiles every pipeline that the view and its world can need with these features, whatever the world holds
// and however the view is resized. It takes seconds, so call it while loading. It needs no open frame, and
// compiles on the threads that build BVHs. The pipelines belong to the context, and serve all its views that
// have the same tracer, `samples` and `counts_cost`. A feature that was not named compiles at its first use.
GN_API gn_result gn_prepare_pipelines(gn_view *view, const gn_prepare_desc *desc);

typedef struct gn_stats {
    uint32_t size;
    gn_tracer tracer; // The tracer in use, which is never GN_TRACER_AUTO.

    // The counts and times describe the view's last mask in the latest frame that is known to have finished.
    // They are zero until there is such a frame.
    uint32_t lights;                // Lights that may reach the view's region.
    uint32_t lights_without_shadow; // Lights that did not fit in `mask_budget`.
    // BVH traversals that lavapipe's limit on loop iterations cut short, over all of the view's calls in that
    // frame. If it is not 0, the frame is inexact. It is always 0 on other drivers. The limit of 65,535
    // iterations holds for the application's shaders too, where a loop over thousands of lights can reach it;
    // GN_LIGHTS_SIZE lets such a loop be split over several dispatches.
    uint32_t unfinished_walks;
    uint64_t covered_pixels, shadow_rays; // Pixels that show a surface, and shadow rays traced.
    double light_lists_ms, shadows_ms;    // GPU times of light culling and tracing, if the view is `timed`.

    // Device memory in use now. The world holds the geometry and the BVHs (`tree_bytes`), the view holds the
    // light lists and the shadow mask, and the context holds the staging memory.
    uint64_t geometry_bytes, tree_bytes, list_bytes, mask_bytes, staging_bytes;

    // The rays and the GPU time of the last sum or sky over that mask, or of a later gn_record_sensors,
    // plus its last sky with `far_side`.
    uint64_t sum_rays;
    double sum_ms;

    // The pipelines that the context has compiled so far. A frame in which this grows has had to wait.
    uint32_t pipelines;
} gn_stats;

static inline gn_stats gn_default_stats(void);

// Fills in `stats`, which must come from gn_default_stats. It never waits for the GPU.
GN_API gn_result gn_get_stats(const gn_view *view, gn_stats *stats);

#include "defaults.h"

#ifdef __cplusplus
}
#endif

#endif
