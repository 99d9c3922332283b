// Marks the tiles in which a light has met tinted glass. The mark is the first word of the tile's block of colours.
#ifndef GNOMON_SHADOWS_TINTS_TILES_GLSL
#define GNOMON_SHADOWS_TINTS_TILES_GLSL

#include "shadows/answers/answers.glsl"
#include "shadows/tints/channel.glsl"

#define COLOR_WORD(entry, tile, word) \
    words(gni_colors_of(uvec2(push.frames), (entry).x)).at[gni_color_block(entry, tile, SAMPLES) + (word)]

// Returns whether a tile is traced for this channel.
bool takes_channel(uvec4 entry, uvec2 tile) {
    if (!HAS_TINTS || push.channel == 0)
        return true;
    return GNI_ENTRY_HAS_COLORS(entry) && COLOR_WORD(entry, tile, 0) != 0;
}

// Follows a team's rays to one light. The first team to mark a tile leaves a job for it.
void mark_tinted_tile(uvec4 entry, uvec2 tile) {
    bool is_tinted = in_any_lane(has_met_tint);
    has_met_tint = false;
    if (is_tinted && own_lane() == 0 && GNI_ENTRY_HAS_COLORS(entry) && COLOR_WORD(entry, tile, 0) == 0 &&
        atomicExchange(COLOR_WORD(entry, tile, 0), 1u) == 0)
        write_job(JOBS_TINTS, reserve_jobs(JOBS_TINTS, 1),
                  job(tile.y * push.tiles_across + tile.x, 1, entry.x, entry.x + 1));
}

#endif
