#version 460
#extension GL_GOOGLE_include_directive : require
// Finds the edges of hard shadows in one tile, with an invocation for each strip. For each light it hands the surfaces'
// answers to their samples. Those at an edge are left dark and marked, and get jobs.
#include "shadows/edges/marks.glsl"
#include "shadows/tints/tiles.glsl"

layout(local_size_x = TILE_STRIPS) in;
#define STRIP gl_LocalInvocationID.x
#define EACH_PIXEL [[unroll]] for (uint i = 0; i < STRIP_PIXELS; i++)
#define EACH_SAMPLE [[unroll]] for (uint s = 0; s < 4; s++)

shared uint surface_count, listed_words[TILE_STRIPS];
shared uint surface_answers[TILE_STRIPS * GNI_ANSWER_BYTE], surface_rays[TILE_STRIPS], strip_levels[TILE_STRIPS];
shared uint last_lit, last_shaded; // one more than the last entry that lit some surface, and that shaded some
shared uint marked_samples;        // for all the lights so far
shared uint run_count, first_job;
shared bool splits_runs;

struct strip {
    uvec2 pixels[STRIP_PIXELS]; // the numbers of their samples' surfaces
    uint covered;               // the samples that show a surface
    uvec4 sides;
};

// The lights with edges wait here, one in each invocation, so that the tile reserves their jobs at once.
struct waiting_lights {
    uint count, marked_samples;
    uint own_entry, own_samples;
};

strip load_strip(uvec2 tile) {
    strip own;
    own.covered = 0;
    own.sides = uvec4(0);
    uint count = 0;
    EACH_PIXEL {
        uvec2 pixel = pixel_of_bit(STRIP * 32 + 4 * i), pair = uvec2(~0u), in_view = tile * GNI_TILE + pixel;
        if (is_in_view(in_view))
            pair = ELEMENT(uvec2s, FRAME.header.surfaces, in_view.y * push.width + in_view.x);
        own.pixels[i] = pair;
        uvec4 numbers = gni_unpack_surfaces(pair);
        EACH_SAMPLE {
            bool is_covered = numbers[s] != GN_NO_SURFACE;
            own.covered |= uint(is_covered) << (4 * i + s);
            own.sides |= sides_of_lead(pixel, gni_samples_of(numbers, numbers[s])) << 4 * i;
            count = max(count, is_covered ? numbers[s] + 1 : 0);
        }
    }
    atomicMax(surface_count, count);
    return own;
}

uint surface_at(strip own, uint pixel, uint sample_index) {
    return bitfieldExtract(own.pixels[pixel][sample_index / 2], int(sample_index % 2 * 16), 10);
}

// This gives each sample of a strip the bit that a set has for its surface.
#define SPREAD(set, own, bits) \
    EACH_PIXEL EACH_SAMPLE \
        bits |= (set[surface_at(own, i, s) / 32] >> surface_at(own, i, s) % 32 & 1u) << (4 * i + s);

// Shares what the tracer has left for 32 surfaces in each invocation. Those that do not list the light have nothing.
void load_answers(uvec4 entry, uint first_word, uint block, bool is_listed, uint bits) {
    bool is_lit = false, is_shaded = false;
    uint rays = EDGE_MARKS(block, STRIP);
    for (uint i = 0; i < bits; i++) {
        uint word = STRIP * bits + i, answers = ANSWERS(entry).at[first_word + word];
        int used = is_listed ? clamp(int(surface_count * bits) - int(word * 32), 0, 32) : 0;
        uint known = used < 32 ? (1u << used) - 1 : ~0u;
        surface_answers[word] = answers & known;
        is_lit = is_lit || (answers & known) != 0;
        is_shaded = is_shaded || (~answers & known) != 0;
    }
    surface_rays[STRIP] = is_listed ? rays : 0;
    if (is_lit)
        last_lit = entry.x + 1;
    if (is_shaded)
        last_shaded = entry.x + 1;
}

// Gives the samples their surfaces' bytes, a word for each pixel. Returns the pixels' levels.
uint spread_bytes(strip own, uint rays, out uint answers[STRIP_PIXELS]) {
    uint levels = 0;
    EACH_PIXEL {
        answers[i] = 0;
        EACH_SAMPLE {
            uint number = surface_at(own, i, s), answer = surface_answers[number / 4] >> number % 4 * 8 & 255u;
            answers[i] |= answer << 8 * s;
            levels |= level_of(answer) * (rays >> (4 * i + s) & 1u) << 4 * i;
        }
    }
    return levels;
}

// Does the same for bits, which all fit the first word.
uint spread_bits(strip own, uint rays, out uint answers[STRIP_PIXELS]) {
    uint lit = 0;
    SPREAD(surface_answers, own, lit)
    EACH_PIXEL answers[i] = lit;
    return pixels_with_any(rays & ~lit) * level_of(0) | pixels_with_any(rays & lit) * level_of(255);
}

void find_edges(strip own, uvec2 tile, gn_lights list, uvec4 entry) {
    bool has_bytes = holds_bytes(entry);
    uint bits = has_bytes ? GNI_ANSWER_BYTE : GNI_ANSWER_BIT, block = block_of_marks(entry, tile);
    uint first_word = gni_answer_place(entry, tile, SAMPLES, 0).x;
    load_answers(entry, first_word, block, gni_is_listed(list, entry.x), bits);
    barrier();

    // Most lights reach all of a tile or none of it.
    bool is_lit = last_lit == entry.x + 1, is_mixed = is_lit && last_shaded == entry.x + 1;
    uint answers[STRIP_PIXELS], rays = 0, marks = 0;
    EACH_PIXEL answers[i] = is_lit ? ~0u : 0;
    if (is_mixed) {
        SPREAD(surface_rays, own, rays)
        rays &= own.covered;
        strip_levels[STRIP] = has_bytes ? spread_bytes(own, rays, answers) : spread_bits(own, rays, answers);
    }
    barrier();

    if (is_mixed) {
        uvec3 around = strips_around(STRIP);
        around = uvec3(strip_levels[around.x], strip_levels[around.y], strip_levels[around.z]);
        marks = samples_at_edges(STRIP, strip_levels[STRIP], around, own.sides) & rays;
        EDGE_MARKS(block, STRIP) = marks;
        atomicAdd(marked_samples, uint(bitCount(marks)));
    }
    if (has_bytes) {
        EACH_PIXEL ANSWERS(entry).at[first_word + STRIP * STRIP_PIXELS + i] =
            answers[i] & ~gni_bytes_of_samples(marks >> 4 * i & 15u);
    } else {
        ANSWERS(entry).at[first_word + STRIP] = answers[0] & ~marks;
    }
    barrier();
}

// Each run gets a job of its own while spare ones last. After that, one job takes all of a light's runs in turn.
void write_jobs(inout waiting_lights waiting, uint first_index) {
    uint size = 1u << push.packet_shift, samples = STRIP < waiting.count ? waiting.own_samples : 0;
    uint runs = (samples + size - 1) >> push.packet_shift, before = atomicAdd(run_count, runs);
    barrier();
    if (STRIP == 0 && waiting.count > 0) {
        uint spares = run_count - waiting.count;
        splits_runs = spares == 0 || atomicAdd(COUNTERS.split_edge_jobs, spares) + spares <= FRAME.spare_edge_jobs;
        first_job = reserve_jobs(JOBS_EDGES, splits_runs ? run_count : waiting.count);
        run_count = 0;
    }
    barrier();
    uint first_run = waiting.own_entry * MOST_RUNS;
    for (uint run = 0; run < (splits_runs ? runs : min(runs, 1)); run++)
        write_job(JOBS_EDGES, first_job + (splits_runs ? before + run : STRIP),
                  job(first_index, min(samples - run * size, size), first_run + run,
                      first_run + (splits_runs ? run + 1 : runs)));
    waiting.count = 0;
}

// Returns one word of the set of entries that any packet of the tile lists.
uint listed_in_tile(uint first_index, uint word) {
    uint listed = 0, words_in_list = FRAME.header.list_words;
    for (uint first = 0; first < surface_count && word + 1 < words_in_list; first += 1u << push.packet_shift) {
        uint packet_index = (first_index + first) >> push.packet_shift;
        listed |= page_of(FRAME.header.lists, packet_index)
                      .at[index_in_page(FRAME.header.lists, packet_index) * words_in_list + 1 + word];
    }
    return listed;
}

// A tile's lights may be dealt to several workgroups. Returns this one's share of each word of entries.
uint own_share_of_lights() {
    return ~0u / ((1u << push.group_count) - 1) << gl_WorkGroupID.x % push.group_count;
}

void main() {
    uvec2 tile = uvec2(gl_WorkGroupID.x / push.group_count, gl_WorkGroupID.y);
    uint first_index = (tile.y * push.tiles_across + tile.x) * TILE_SAMPLES;
    if (STRIP == 0)
        surface_count = last_lit = last_shaded = marked_samples = run_count = 0;
    barrier();
    strip own = load_strip(tile);
    barrier();
    gn_lights list = gni_lights_of(uvec2(push.frames), tile, STRIP * 32 < surface_count ? STRIP * 32 : GN_NO_SURFACE);
    waiting_lights waiting = waiting_lights(0, 0, 0, 0);
    [[dont_unroll]] for (uint word = 0; word + 1 < FRAME.header.list_words; word++) {
        if (word % TILE_STRIPS == 0) {
            barrier();
            listed_words[STRIP] = listed_in_tile(first_index, word + STRIP) & own_share_of_lights();
            barrier();
        }
        for (uint left = listed_words[word % TILE_STRIPS]; left != 0; left &= left - 1) {
            uvec4 entry = entry_at(word * 32 + uint(max(findLSB(left), 0)));
            if (GNI_ENTRY_IS_BY_SAMPLE(entry) && takes_channel(entry, tile))
                find_edges(own, tile, list, entry);
            uint samples = marked_samples - waiting.marked_samples;
            waiting.marked_samples += samples;
            waiting.own_entry = STRIP == waiting.count ? entry.x : waiting.own_entry;
            waiting.own_samples = STRIP == waiting.count ? samples : waiting.own_samples;
            waiting.count += uint(samples > 0);
            if (waiting.count == TILE_STRIPS)
                write_jobs(waiting, first_index);
        }
    }
    write_jobs(waiting, first_index);
    finish_listing();
}
