#include "stage/bounds/model_bounds.h"

static bool fail_unseen(const staging *t) {
    const scene *s = t->scene;
    if (s->instance_count == 0)
        return FAIL(t->why, "nothing to draw: the scene has no mesh");
    bool has_area = false, is_clear = true, is_hidden = true;
    for (uint32_t i = 0; i < s->instance_count; i++) {
        has_area |= survey_body(&t->survey, i) || s->instances[i].skin != SCENE_NONE;
        is_clear &= s->materials[s->instances[i].material].alpha != SCENE_ALPHA_OPAQUE;
        is_hidden &= scene_hides_instance(s, &s->instances[i]);
    }
    bool may_grow = t->options->animation == SCENE_NONE && s->animation_count > 0;
    const char *hint = may_grow ? ", at rest; --time poses an animation" : "";
    if (is_hidden)
        return FAIL(t->why, "nothing to draw: KHR_node_visibility hides every mesh%s", hint);
    if (!has_area)
        return FAIL(t->why, "nothing to draw: every triangle %s%s",
                    is_clear ? "is clear" : "has no area, or is clear", s->property_count > 0 ? hint : "");
    return FAIL(t->why, "nothing to draw: every part is scaled to nothing, or is clear%s", hint);
}

bool staging_measure_model(staging *t) {
    dbox *bounds = &t->view->bounds;
    if (!survey_bounds(&t->survey, t->options->animation, bounds, &t->stray, t->why))
        return false;
    if (dbox_is_empty(*bounds))
        return fail_unseen(t);
    staging_take_bounds(t);
    return true;
}

void staging_take_bounds(staging *t) {
    t->centre = dbox_centre(t->view->bounds);
    t->radius = dvec3_length(dvec3_sub(t->view->bounds.hi, t->centre));
}

bool stage_bounds(scene *s, uint32_t animation, dbox *bounds, failure *why) {
    survey v;
    bool ok = survey_begin(&v, s, SURVEY_ALL, 1, why) && survey_bounds(&v, animation, bounds, NULL, why);
    survey_end(&v);
    return ok;
}
