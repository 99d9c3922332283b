#include "shadows/answers/answers.h"

#include "shadows/lights/emitter.h"

// holds_bytes in answers.glsl must agree with this.
static uint32_t kind_of_answer(const recording *r, const gn_light_desc *light) {
    if (!light->casts_shadow)
        return GNI_ANSWER_NONE;
    bool may_be_partial = is_soft_light(light) || r->view->world->has_translucency;
    return may_be_partial ? GNI_ANSWER_BYTE : GNI_ANSWER_BIT;
}

uvec4 gn_place_answers(recording *r, const light_extent *extent, uint64_t *words) {
    uint32_t kind = kind_of_answer(r, extent->light);
    uint32_t tile_words = GNI_TILE_WORDS(r->frame.header.samples, kind);
    uint64_t needed = extent_tiles(extent) * tile_words, budget = r->view->desc.mask_budget;
    uvec4 entry;
    GNI_ENTRY_ID(entry) = extent->light->id;
    GNI_ENTRY_BASE(entry) = (uint32_t)*words - extent_first_tile(extent) * tile_words;
    GNI_ENTRY_PITCH(entry) = extent_pitch(extent);
    GNI_ENTRY_BITS(entry) = kind;
    if (budget > 0 && (*words + needed) * sizeof(uint32_t) > budget) {
        r->report->lights_without_shadow++;
        GNI_ENTRY_BITS(entry) = GNI_ANSWER_NONE;
    } else {
        *words += needed;
    }
    return entry;
}

// A range that grows gets some spare room, which must not take it past the budget.
gn_result gn_reserve_answers(recording *r, uint64_t words) {
    gpu_range **answers = &r->view->ranges[VIEW_ANSWERS];
    uint64_t size = words * sizeof(uint32_t), budget = r->view->desc.mask_budget;
    if (budget > 0 && *answers && (*answers)->size < size && size + gpu_room_to_grow(size) > budget) {
        gn_gpu_release(r->g, answers);
        size = budget;
    }
    return gn_view_reserve(r->view, VIEW_ANSWERS, size, &r->frame.header.answers);
}
