#include "stage/guesses/overrule.h"

#include "stage/framing/framing.h"

#define INK 0.08f
#define KEEPS_SHADOW "; \"castShadow\": true in a node's extras keeps its shadow"

bool staging_find_backdrop(staging *t) {
    scene *s = t->scene;
    if (s->has_look)
        return true;
    suspects outlines = {0};
    if (!guess_outlines(s, t->probe, &outlines))
        return staging_out_of_memory(t);
    if (!(survey_bounds(&t->survey, SCENE_NONE, &t->backdrop.model, NULL, t->why) &&
          guess_dome(&t->survey, t->probe, &t->backdrop, t->why) &&
          guess_sheets(&t->survey, t->probe, &t->backdrop, t->why)))
        return false;
    note_about(t->options->listener, s, outlines, "taken for an outline, which casts no shadow" KEEPS_SHADOW);
    return true;
}

void staging_ink_blanks(const staging *t) {
    scene *s = t->scene;
    suspects blanks = {0};
    for (uint32_t i = 0; t->options->studio && i < s->instance_count; i++) {
        scene_material *material = &s->materials[s->instances[i].material];
        if (!material->is_blank)
            continue;
        material->base_color[0] = material->base_color[1] = material->base_color[2] = INK;
        suspects_add(&blanks, i);
    }
    note_about(t->options->listener, s, blanks,
               "points or lines with no colour are drawn grey, to show on white; a material gives them one");
}

void staging_note_left_out(const staging *t) {
    const stage_options *o = t->options;
    const backdrop_guess *found = &t->backdrop;
    bool is_framed = staging_needs_camera(t->scene, o) && isnan(o->eye.x);
    note_about(o->listener, t->scene, found->released,
               is_framed ? "taken for a sky dome, which is not framed and casts no shadow" KEEPS_SHADOW
                         : "taken for a sky dome, which casts no shadow" KEEPS_SHADOW);
    if (is_framed && !found->released.count)
        note_about(o->listener, t->scene, found->dome,
                   "taken for a sky dome, and not framed; --eye sets the view");
    if (is_framed)
        note_about(o->listener, t->scene, found->sheets,
                   "taken for a backdrop, and not framed; --eye sets the view");
    if (t->stray != SCENE_NONE && (is_framed || t->has_ground))
        note_about(
            o->listener, t->scene, (suspects){1, t->stray},
            "has strays too thin to see, which the framing and the ground leave out; --eye sets the view");
}

bool staging_find_bulbs(const staging *t) {
    const stage_options *o = t->options;
    if (t->scene->has_look)
        return true;
    suspects bulbs = {0};
    if (!guess_bulbs(t->scene, t->probe, dbox_diagonal(t->backdrop.model), o->eye, &bulbs))
        return staging_out_of_memory(t);
    note_about(
        o->listener, t->scene, bulbs,
        "taken for a bulb, which hides no lamp; \"castShadow\": true in a node's extras makes it opaque");
    return true;
}
