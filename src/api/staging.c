// Stages a scene, and poses it for each frame.
#include "api/objects.h"
#include "base/integers.h"
#include "scene/property.h"
#include "sky/studio.h"
#include "stage/framing/framing.h"

#define LONGEST_TIME 1e18

bool check_staged(const gnr_scene *s, failure *why) {
    if (!check_scene(s, why))
        return false;
    EXPECT(s->state == SCENE_STAGED, "the scene is not staged; call gnr_stage_scene first");
    return true;
}

static bool check_framing(const scene *data, const gnr_stage_desc *d, failure *why) {
    bool is_own = d->camera < GNR_AUTO_CAMERA;
    EXPECT(!is_own || (isnan(d->eye[0]) && isnan(d->target[0])),
           "gnr_stage_desc.camera cannot go with eye or target");
    EXPECT(!is_own || (isnan(d->view[0]) && isnan(d->margin) && !d->orthographic),
           "gnr_stage_desc.camera cannot go with view, margin or orthographic");
    EXPECT(isnan(d->view[0]) || isnan(d->eye[0]), "gnr_stage_desc.view cannot go with eye");
    EXPECT(!d->orthographic || isnan(d->vertical_fov),
           "gnr_stage_desc.orthographic cannot go with vertical_fov");
    EXPECT(d->orthographic || isnan(d->ortho_height), "gnr_stage_desc.ortho_height needs orthographic");
    EXPECT(!d->sphere || (!is_own && isnan(d->eye[0]) && isnan(d->view[0]) && !d->turntable),
           "gnr_stage_desc.sphere cannot go with camera, eye, view or turntable");
    return (!is_own || check_index("gnr_stage_desc.camera", d->camera, "camera", data->camera_count, why)) &&
           check_optional_bearing("gnr_stage_desc.view", d->view, why) &&
           check_optional("gnr_stage_desc.margin", &d->margin, 1, 0, GNR_MAX_MARGIN, why) &&
           check_optional("gnr_stage_desc.ortho_height", &d->ortho_height, 1, 1 / GNR_MAX_COORDINATE,
                          GNR_MAX_COORDINATE, why);
}

static bool check_stage(const scene *data, const gnr_stage_desc *d, failure *why) {
    const double most = GNR_MAX_COORDINATE;
    EXPECT(!doubles_are_equal(d->eye, d->target, 3), "gnr_stage_desc.eye and target are the same point");
    return (d->animation == GNR_NONE ||
            check_index("gnr_stage_desc.animation", d->animation, "animation", data->animation_count, why)) &&
           check_framing(data, d, why) &&
           check_choice("gnr_stage_desc.ground", d->ground, GNR_GROUND_OFF, why) &&
           check_optional_bearing("gnr_stage_desc.sun", d->sun, why) &&
           check_optional_bearing("gnr_stage_desc.turn_sun", d->turn_sun, why) &&
           check_optional("gnr_stage_desc.sun_radius", &d->sun_radius, 1, 0, WIDEST_SUN, why) &&
           check_optional("gnr_stage_desc.lamp_radius", &d->lamp_radius, 1, 0, most, why) &&
           check_optional("gnr_stage_desc.key", &d->key, 1, GNR_MIN_KEY, GNR_MAX_KEY, why) &&
           check_optional("gnr_stage_desc.eye", d->eye, 3, -most, most, why) &&
           check_optional("gnr_stage_desc.target", d->target, 3, -most, most, why) &&
           (isnan(d->vertical_fov) || check_fov("gnr_stage_desc.vertical_fov", d->vertical_fov, why)) &&
           check_optional("gnr_stage_desc.turn_sky", &d->turn_sky, 1, -most, most, why) &&
           check_aspect("gnr_stage_desc.aspect", d->aspect, why) &&
           check_coordinates("gnr_stage_desc.shift", d->shift, 3, why);
}

// Returns whether a light of the file's own shines at any time in the animation.
static bool lights_up(gnr_scene *s, uint32_t animation) {
    bool shines = false;
    scene_rest_at_fullest(&s->data, animation);
    for (uint32_t i = 0; i < s->data.light_count; i++)
        shines |= !s->data.lights[i].is_added && light_strength(&s->data.lights[i]) > 0;
    scene_rest_at_fullest(&s->data, SCENE_NONE);
    return shines;
}

static stage_ground choose_ground(const gnr_scene *s, gnr_ground wish, bool is_studio) {
    if (wish != GNR_GROUND_AUTO)
        return wish == GNR_GROUND_ON ? STAGE_GROUND_ON : STAGE_GROUND_OFF;
    return (s->was_unlit || is_studio) && !s->data.has_look ? STAGE_GROUND_UNLESS_FLOORED : STAGE_GROUND_OFF;
}

static gnr_ground wished_ground(const gnr_stage_desc *d) {
    return d->sphere && d->ground == GNR_GROUND_AUTO ? GNR_GROUND_OFF : d->ground;
}

static void describe_camera(const gnr_stage_desc *d, stage_options *o) {
    o->camera = d->camera == GNR_AUTO_CAMERA ? STAGE_AUTO_CAMERA : d->camera;
    o->eye = dvec3_from_doubles(d->eye);
    o->target = dvec3_from_doubles(d->target);
    o->vertical_fov = d->vertical_fov;
    o->aspect = d->aspect;
    o->turntable = d->turntable;
    o->sphere = d->sphere;
    o->view = (bearing){d->view[0], d->view[1]};
    o->margin = d->margin;
    o->ortho_height = d->ortho_height;
    o->orthographic = d->orthographic;
}

static stage_options options_of(const gnr_scene *s, const gnr_stage_desc *d) {
    stage_options options = {.animation = d->animation,
                             .ground = choose_ground(s, wished_ground(d), d->studio),
                             .framed_ground = choose_ground(s, GNR_GROUND_AUTO, d->studio),
                             .studio = d->studio,
                             .sun = {d->sun[0], d->sun[1]},
                             .turn = {d->turn_sun[0], d->turn_sun[1]},
                             .sun_size = d->sun_radius,
                             .lamp_size = d->lamp_radius,
                             .key = d->key,
                             .sky = d->sky ? d->sky->map : NULL,
                             .sky_turn = d->turn_sky / radians(1),
                             .threads = d->threads,
                             .shift = dvec3_from_doubles(d->shift),
                             .listener = {d->note, d->user}};
    describe_camera(d, &options);
    return options;
}

static bool choose_metered_cameras(const gnr_stage_desc *d, stage_options *options, failure *why) {
    EXPECT(d->cameras || d->camera_count == 0, "gnr_stage_desc.camera_count is %u, but cameras is null",
           d->camera_count);
    // The first one's size is the stride, so it is checked before any other is found by it.
    if (d->camera_count > 0 && !TAKE(gnr_camera, d->cameras, &(gnr_camera){0}))
        return FAIL(why, "gnr_stage_desc.cameras[0]: %s", why->message);
    uint32_t count = options->metered_count = min_u32(d->camera_count, MOST_METERED_VIEWS);
    for (uint32_t i = 0; i < count; i++) {
        size_t index = (size_t)((i + 0.5) * d->camera_count / count);
        if (!read_camera((const void *)((const char *)d->cameras + index * d->cameras->size),
                         &options->metered[i], why))
            return FAIL(why, "gnr_stage_desc.cameras[%zu]: %s", index, why->message);
    }
    return true;
}

static void keep_look(gnr_scene *s) {
    s->staged.exposure_ev100 = s->data.exposure_ev100;
    s->staged.emissive_luminance = s->data.emissive_luminance;
    s->staged.day_sky = s->view.sun.day_sky;
}

static bool number_additions(gnr_scene *s, uint32_t *ground, failure *why) {
    uint32_t object = GNR_NONE;
    s->cut_mesh_count = s->data.mesh_count - s->first_cut_mesh - s->view.has_ground;
    return scene_number_lights(s, why) && numbers_extend(&s->materials, s->data.material_count, why) &&
           numbers_extend(&s->meshes, s->data.mesh_count - s->cut_mesh_count, why) &&
           (!s->view.has_ground ||
            whole_adopt(s, s->data.instance_count - 1, s->first_cut_mesh, &object, ground, why));
}

bool gnr_stage_scene(gnr_scene *s, const gnr_stage_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_stage_desc d;
    if (!check_scene(s, why) || !TAKE(gnr_stage_desc, desc, &d) || !check_stage(&s->data, &d, why))
        return false;
    EXPECT(s->state == SCENE_UNSTAGED, "the scene is staged already; load it again to stage it differently");
    EXPECT(s->instances.count > s->instances.free_count, "nothing to draw: %s",
           s->report.why_empty ? s->report.why_empty
                               : "the scene has no instance; add one with gnr_add_instance");
    scene_revise(s);
    if (!scene_settle(s, why))
        return false;

    if (s->was_unlit && s->data.property_count > 0)
        s->was_unlit = !lights_up(s, d.animation);
    stage_options options = options_of(s, &d);
    if (!choose_metered_cameras(&d, &options, why))
        return false;
    if (s->report.requires_volume)
        note_say(options.listener, "KHR_materials_volume is drawn without refraction");
    sky_map *own_sky = NULL;
    if (d.studio && !d.sky) {
        options.sky = own_sky = sky_map_create_studio(d.threads, why);
        if (!own_sky)
            return false;
    }
    s->first_cut_mesh = s->data.mesh_count;
    s->pose_revision++;
    bool has_own_look = s->data.has_look;
    uint32_t ground = GNR_NONE;
    bool is_staged = scene_stage(&s->data, &options, &s->view, why) && number_additions(s, &ground, why);
    s->state = is_staged ? SCENE_STAGED : SCENE_SPOILT;
    sky_map_release(own_sky);
    if (!is_staged)
        return false;
    s->staged = (struct staged_choices){.ground = ground,
                                        .animation = d.animation,
                                        .turn = options.turn,
                                        .vertical_fov = d.vertical_fov,
                                        .has_own_look = has_own_look};
    keep_look(s);
    s->options = options;
    s->options.listener = (stage_listener){0};
    s->first_options = s->options;
    s->pose = gnr_default_pose();
    scene_apply_pose(s);
    return true;
}

static bool check_has_model(const gnr_scene *s, failure *why) {
    EXPECT(s->instances.count - s->instances.free_count > (s->staged.ground != GNR_NONE),
           "there is nothing to frame, since every instance of the model has been removed");
    return true;
}

static bool frame_again(gnr_scene *s, stage_options options, failure *why) {
    if (options.camera == SCENE_NONE && s->data.camera_count == s->view.has_camera)
        options.camera = STAGE_AUTO_CAMERA;
    options.turn = s->staged.turn;

    // A pose's key must not pass for the staged one.
    gnr_pose_desc pose = s->pose;
    s->pose = gnr_default_pose();
    scene_apply_pose(s);
    bool ok = scene_stage_view(&s->data, &options, &s->view, why);
    keep_look(s);
    s->pose = pose;
    scene_apply_pose(s);
    return ok;
}

bool gnr_stage_view(gnr_scene *s, const double view[2], char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(view, "view is null");
    EXPECT(!isnan(view[0]), "view[0] is nan");
    if (!check_staged(s, why) || !check_optional_bearing("view", view, why))
        return false;
    EXPECT(s->view.is_fitted, "the scene was staged with an eye or a camera of its own, so it takes no view");
    EXPECT(!s->options.sphere, "the scene was staged with gnr_stage_desc.sphere, so it takes no view");
    stage_options options = s->options;
    options.camera = STAGE_AUTO_CAMERA;
    options.view = (bearing){view[0], view[1]};
    return check_has_model(s, why) && frame_again(s, options, why);
}

static bool take_framing(const gnr_scene *s, const gnr_stage_desc *desc, stage_options *options,
                         failure *why) {
    gnr_stage_desc d;
    if (!TAKE(gnr_stage_desc, desc, &d) || !check_stage(&s->data, &d, why))
        return false;
    describe_camera(&d, options);
    if (wished_ground(&d) != GNR_GROUND_AUTO)
        options->ground = choose_ground(s, wished_ground(&d), false);
    return choose_metered_cameras(&d, options, why);
}

static void show_ground(gnr_scene *s, bool is_shown) {
    uint32_t ground = scene_added_ground(s);
    if (ground != SCENE_NONE && s->data.instances[ground].is_hidden == is_shown) {
        scene_revise(s);
        s->data.instances[ground].is_hidden = !is_shown;
    }
}

bool gnr_stage_camera(gnr_scene *s, const gnr_stage_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_staged(s, why) || !check_has_model(s, why))
        return false;
    stage_options options = s->first_options;
    if (desc && !take_framing(s, desc, &options, why))
        return false;
    if (s->staged.ground == GNR_NONE)
        options.ground = STAGE_GROUND_OFF;
    show_ground(s, options.ground != STAGE_GROUND_OFF);
    // A new camera brings a new node.
    if (!s->view.has_camera && staging_needs_camera(&s->data, &options))
        scene_revise(s);
    s->options = options;
    s->staged.vertical_fov = options.vertical_fov;
    return frame_again(s, options, why);
}

bool gnr_meter_scene(gnr_scene *s, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_staged(s, why))
        return false;
    stage_options options = s->options;
    options.turn = s->staged.turn;
    gnr_pose_desc pose = s->pose;
    s->pose = gnr_default_pose();
    scene_apply_pose(s);
    s->data.has_look = s->staged.has_own_look;
    bool ok = scene_stage_exposure(&s->data, &options, &s->view, why);
    s->data.has_look = true;
    if (s->staged.exposure == EXPOSED_FOR_REMOVED_SUN && lights_first_shining(&s->data) != SCENE_NONE)
        s->staged.exposure = EXPOSED_AGAIN;
    keep_look(s);
    s->pose = pose;
    scene_apply_pose(s);
    return ok;
}

// Lamps would be lost in an exposure that was chosen for the sun.
bool scene_follow_lights(gnr_scene *s, failure *why) {
    if (s->staged.exposure == EXPOSED_FOR_REMOVED_SUN && lights_first_shining(&s->data) != SCENE_NONE)
        return gnr_meter_scene(s, why->message);
    sun_mount_set_fill(&s->view.sun, &s->data);
    return true;
}

uint32_t scene_added_ground(const gnr_scene *s) {
    bool has_ground = s->state == SCENE_STAGED && s->staged.ground != GNR_NONE;
    return has_ground ? s->wholes[s->staged.ground].first_part : SCENE_NONE;
}

uint32_t scene_first_light(const gnr_scene *s) {
    uint32_t shining = lights_first_shining(&s->data);
    uint32_t first = shining < s->view.sun.light ? shining : s->view.sun.light;
    for (uint32_t i = 0; first == SCENE_NONE && i < s->data.light_count; i++)
        first = s->data.lights[i].is_removed ? SCENE_NONE : i;
    return first == SCENE_NONE ? 0 : first;
}

bool gnr_get_stage_info(const gnr_scene *s, gnr_stage_info *info, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_staged(s, why))
        return false;
    const stage_view *view = &s->view;
    uint32_t animation = s->staged.animation;
    bearing sun =
        view->sun.light == SCENE_NONE ? (bearing){NAN, NAN} : sun_mount_bearing(&view->sun, &s->data);
    gnr_stage_info own = {.camera = view->camera,
                          .ground = s->staged.ground,
                          .first_light = scene_first_light(s),
                          .sun = view->sun.light,
                          .sun_bearing = {sun.azimuth, sun.elevation},
                          .seconds = animation == SCENE_NONE ? s->data.drive_duration
                                                             : s->data.animations[animation].duration,
                          .metered_key = view->key,
                          .is_outdated = view->is_outdated,
                          .exposure = s->data.exposure_ev100};
    dvec3_store(own.low, view->bounds.lo);
    dvec3_store(own.high, view->bounds.hi);
    return GIVE(gnr_stage_info, &own, info);
}

static uint32_t choose_animation(const gnr_scene *s) {
    if (s->pose.rests)
        return GNR_NONE;
    uint32_t named = s->pose.animation == GNR_NONE ? s->staged.animation : s->pose.animation;
    return named == GNR_NONE && !isnan(s->pose.time) && s->data.animation_count > 0 ? 0 : named;
}

bearing scene_sun_turn(const gnr_scene *s) {
    const double *turn = s->pose.turn_sun;
    return isnan(turn[0]) ? s->staged.turn : (bearing){turn[0], turn[1]};
}

void scene_apply_pose(gnr_scene *s) {
    if (s->state != SCENE_STAGED)
        return;
    const gnr_pose_desc *pose = &s->pose;
    double time = isnan(pose->time) || pose->rests ? 0 : pose->time;
    s->pose_revision += choose_animation(s) != s->posed_animation || time != s->posed_time;
    s->posed_animation = choose_animation(s);
    s->posed_time = time;
    s->data.exposure_ev100 = s->staged.exposure_ev100;
    s->data.emissive_luminance = s->staged.emissive_luminance;
    s->view.sun.day_sky = s->staged.day_sky;
    if (!isnan(pose->key))
        sun_mount_set_key(&s->view.sun, &s->data, pose->key);
    sun_mount_pose(&s->view.sun, &s->data, scene_sun_turn(s), s->posed_animation, time);
}

bool gnr_pose_scene(gnr_scene *s, const gnr_pose_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_pose_desc d;
    if (!check_staged(s, why) || !TAKE(gnr_pose_desc, desc, &d) ||
        (d.animation != GNR_NONE &&
         !check_index("gnr_pose_desc.animation", d.animation, "animation", s->data.animation_count, why)) ||
        !check_optional("gnr_pose_desc.time", &d.time, 1, 0, LONGEST_TIME, why) ||
        !check_optional_bearing("gnr_pose_desc.turn_sun", d.turn_sun, why) ||
        !check_optional("gnr_pose_desc.key", &d.key, 1, GNR_MIN_KEY, GNR_MAX_KEY, why))
        return false;
    EXPECT(isnan(d.turn_sun[0]) || s->view.sun.light != SCENE_NONE,
           "gnr_pose_desc.turn_sun is set, but the scene was staged with no sun");
    s->pose = d;
    scene_apply_pose(s);
    return true;
}
