// Packs the layers that a block has found into one layer's buffer. A pixel's first layer stays in that pixel, and its
// later ones move to those pixels of the block that have none. gnomon/packing.glsl reads the word that each gets.
#ifndef GNOMON_SHADOWS_CAMERA_PACKING_GLSL
#define GNOMON_SHADOWS_CAMERA_PACKING_GLSL

#include "shadows/camera/footprint.glsl"

// A pixel's first ray stands for it, so this runs over a lane's pixels.
#define EACH_PIXEL [[unroll]] for (uint k = 0; k < CAMERA_RAYS; k += SAMPLES)

// The top byte of the word of a pixel's first layer is private. It holds the number, in the tile, of the pixel that
// has its last.
#define LAST_PIXEL_SHIFT 24

shared uint vacant_pixels[LANES * CAMERA_RAYS]; // their numbers in the tile

// Each vector has an element for each of a lane's rays.
struct allotment {
    uvec4 ranks;        // how many layers the ray's pixel stores
    uvec4 first_vacant; // where the second goes, as an index of vacant_pixels
    bvec4 is_lent;      // The pixel has no layer, and holds another's.
};

uint sum_of_lanes_up_to_own(uint value) {
    EACH_STEP(uint before = subgroupShuffle(value, (LANE - step) % LANES); value += LANE >= step ? before : 0)
    return value;
}

uint number_in_tile(task t, uint k) {
    return ray_of(t, 0, k) % TILE_SAMPLES / SAMPLES;
}

// Hands out the vacant pixels in order. `depths` are the layers that each ray's pixel would like to store.
allotment allot_pixels(task t, uvec4 depths) {
    const uint WANTED = 0x10000u; // A sum has the vacant pixels in its low half, and the wanted ones in its high half.
    uvec4 own = uvec4(0);
    EACH_PIXEL own[k] = depths[k] > 0 ? (depths[k] - 1) * WANTED : uint(is_own_ray(t, 0, k));
    uint sum = own.x + own.y + own.z + own.w, up_to_own = sum_of_lanes_up_to_own(sum);
    uint total = subgroupShuffle(up_to_own, LANES - 1), before = up_to_own - sum;
    allotment a;
    EACH_RAY {
        uint vacant = before % WANTED, wanted = before / WANTED;
        if (own[k] == 1)
            vacant_pixels[vacant] = number_in_tile(t, k);
        a.ranks[k] = min(depths[k], 1 + max(total % WANTED, wanted) - wanted);
        a.first_vacant[k] = wanted;
        a.is_lent[k] = own[k] == 1 && vacant < total / WANTED;
        before += own[k];
    }
    share();
    return SAMPLES == 1 ? a : allotment(a.ranks.xxxx, a.first_vacant.xxxx, a.is_lent.xxxx);
}

// Returns the number in the tile of the pixel that holds one of a ray's layers.
uint holder_of(task t, allotment a, uint k, uint rank) {
    uint vacant = vacant_pixels[min(a.first_vacant[k] + rank - 1, LANES * CAMERA_RAYS - 1)];
    return rank == 0 ? number_in_tile(t, k) : vacant;
}

uvec2 pixel_numbered(task t, uint number) {
    return tile_at(t.first / TILE_SAMPLES) * GNI_TILE + pixel_in_tile(number);
}

// `unfinished` is the set of the pixel's samples that may have more layers.
void write_packing(task t, allotment a, uint k, uint rank, uint unfinished) {
    uvec2 holder = pixel_numbered(t, holder_of(t, a, k, rank)), step = (pixel_of(t, 0, k) - holder) & 0xffu;
    uint word = step.x | step.y << 8 | (rank + 1) << 16 | unfinished << 20 |
                holder_of(t, a, k, max(a.ranks[k], 1) - 1) << LAST_PIXEL_SHIFT;
    FRAME.packing.at[holder.y * push.width + holder.x] = a.ranks[k] > 0 ? word : 0;
}

#endif
