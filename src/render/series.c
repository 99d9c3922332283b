#include "render/backend.h"

bool render_draw_in_turn(renderer *r, const render_series *series, failure *why) {
    for (uint32_t i = 0; i < series->count; i++) {
        if (!series->draw(series->user, i, why))
            return false;
        for (const gnr_target *t = series->targets; t < series->targets + series->target_count; t++) {
            if (!render_read(r, t->output, t->format, target_view(render_get_setup(r), t, i), why))
                return false;
        }
    }
    return true;
}

bool render_draw_series(renderer *r, const render_series *series, failure *why) {
    return r->functions->draw_series(r, series, why);
}
