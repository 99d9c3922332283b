#include "viewer/controls.h"

#include "viewer/camera.h"

#define CLICK_SLACK 3 // In pixels.
#define DOUBLE_CLICK_SECONDS 0.4
#define WHEEL_PAUSE_SECONDS 0.5
#define ZOOM_A_NOTCH 0.85
#define TAP_SECONDS 0.05
#define HURRY 4

// Degrees for a drag across the window's height.
#define ORBIT_SWEEP 270
#define SUN_SWEEP 150

static const struct {
    int key;
    dvec3 direction; // Along the camera's axes, except that up is the world's.
} flight_keys[] = {{GLFW_KEY_W, {0, 0, -1}}, {GLFW_KEY_S, {0, 0, 1}},  {GLFW_KEY_A, {-1, 0, 0}},
                   {GLFW_KEY_D, {1, 0, 0}},  {GLFW_KEY_Q, {0, -1, 0}}, {GLFW_KEY_E, {0, 1, 0}}};
#define FLIGHT_KEY_COUNT (sizeof flight_keys / sizeof *flight_keys)

// The speed goes with the distance at which the user is looking at things, and holds until that changes.
static void choose_speed(controls *c) {
    session *s = c->actions.session;
    camera_free(s);
    if (c->speed == 0)
        c->speed = 0.4 * fmax(dvec3_length(s->rig.goal.offset), 0.02 * session_radius(s));
}

static void fly(controls *c, unsigned keys, double seconds) {
    session *s = c->actions.session;
    choose_speed(c);
    dvec3 sum = {0, 0, 0};
    for (unsigned i = 0; i < FLIGHT_KEY_COUNT; i++)
        sum = dvec3_add(sum, dvec3_scale(flight_keys[i].direction, keys >> i & 1));
    double pitch = s->rig.goal.pitch;
    dvec3 heading = {sum.x, sum.y * cos(pitch), sum.z + sum.y * sin(pitch)};
    rig_slide(&s->rig,
              dvec3_scale(dvec3_normalize(heading), c->speed * seconds * (c->is_hurried ? HURRY : 1)));
}

static void handle_key(controls *c, const event *e) {
    unsigned bit = 0;
    for (unsigned i = 0; i < FLIGHT_KEY_COUNT; i++)
        bit |= (unsigned)(flight_keys[i].key == e->code) << i;
    if (e->code == GLFW_KEY_LEFT_SHIFT || e->code == GLFW_KEY_RIGHT_SHIFT)
        c->is_hurried = e->kind != EVENT_RELEASE;
    if (e->kind == EVENT_RELEASE) {
        // On a slow device, a whole tap can fall between two frames.
        if (c->tapped & bit)
            fly(c, bit, TAP_SECONDS);
        c->held &= ~bit;
        c->tapped &= ~bit;
    } else if (!bit) {
        actions_press(&c->actions, e);
    } else if (e->kind == EVENT_PRESS) {
        c->held |= bit;
        c->tapped |= bit;
    }
}

static bool is_near(const event *a, const event *b, double seconds) {
    return hypot(a->x - b->x, a->y - b->y) <= CLICK_SLACK && fabs(a->time - b->time) < seconds;
}

static drag drag_for(const controls *c, const event *e) {
    if (e->code == GLFW_MOUSE_BUTTON_MIDDLE)
        return DRAG_PAN;
    if (e->code != GLFW_MOUSE_BUTTON_LEFT)
        return e->code == GLFW_MOUSE_BUTTON_RIGHT ? DRAG_LOOK : DRAG_NONE;
    if (overlay_timeline_holds(c->overlay, e->x, e->y))
        return DRAG_TIME;
    if (e->modifiers & GLFW_MOD_CONTROL)
        return DRAG_SUN;
    return e->modifiers & GLFW_MOD_SHIFT ? DRAG_PAN : DRAG_ORBIT;
}

static void begin_drag(controls *c) {
    session *s = c->actions.session;
    c->has_dragged = true;
    if (c->drag == DRAG_ORBIT)
        camera_begin_orbit(s);
    if (c->drag == DRAG_PAN)
        camera_pick(s, c->press.x, c->press.y, &c->grip);
    if (c->drag == DRAG_TIME)
        s->is_playing = false;
    if (c->drag == DRAG_SUN && s->shot.staging.sun != GNR_NONE) {
        gnr_camera camera = session_pose(s);
        affine place = affine_from_doubles(camera.world_from_camera);
        dvec3 right = affine_column(&place, 0);
        c->sun_azimuth = s->shot.staging.sun_bearing[0] - s->settings.north;
        c->sun_elevation = s->shot.staging.sun_bearing[1];
        double azimuth = radians(s->shot.staging.sun_bearing[0]);
        c->sun_turn = copysign(1, right.x * cos(azimuth) + right.z * sin(azimuth));
    }
}

// The sun goes the way that the hand does, on whichever side of the camera it starts.
static void move_sun(controls *c, double right, double down) {
    session *s = c->actions.session;
    if (s->shot.staging.sun == GNR_NONE) {
        session_say(s, "The scene has no sun; --sun AZ,EL adds one");
        return;
    }
    c->sun_azimuth = fmod(c->sun_azimuth + c->sun_turn * right * SUN_SWEEP + 720, 360);
    c->sun_elevation = fmin(fmax(c->sun_elevation - down * SUN_SWEEP / 2, -5), 90);
    double *turn = s->settings.turn_sun;
    turn[0] = fmod(round(100 * c->sun_azimuth) / 100, 360);
    turn[1] = round(100 * c->sun_elevation) / 100;
    session_say(s, "--turn-sun %g,%g", turn[0], turn[1]);
    s->is_moving = true;
}

static void continue_drag(controls *c, const event *e) {
    session *s = c->actions.session;
    if (!c->has_dragged && c->drag != DRAG_TIME && is_near(e, &c->press, INFINITY))
        return;
    if (!c->has_dragged)
        begin_drag(c);
    double right = (e->x - c->last.x) / s->settings.size[1], down = (e->y - c->last.y) / s->settings.size[1];
    c->last = *e;
    if (c->drag == DRAG_TIME) {
        session_set_time(s, overlay_timeline_share(c->overlay, e->x) * s->shot.staging.seconds);
        return;
    }
    if (c->drag == DRAG_SUN) {
        move_sun(c, right, down);
        return;
    }
    camera_free(s);
    double look_sweep = 2 * radians(s->settings.fov);
    if (c->drag == DRAG_ORBIT)
        rig_orbit(&s->rig, -right * radians(ORBIT_SWEEP), down * radians(ORBIT_SWEEP));
    else if (c->drag == DRAG_LOOK)
        rig_look(&s->rig, -right * look_sweep, down * look_sweep);
    else
        rig_slide(&s->rig, dvec3_scale((dvec3){-right, down, 0}, camera_view_height(s, c->grip)));
}

static void press_button(controls *c, const event *e) {
    if (c->drag != DRAG_NONE)
        return;
    c->drag = drag_for(c, e);
    c->press = c->last = *e;
    c->has_dragged = false;
    if (c->drag == DRAG_TIME)
        continue_drag(c, e);
}

static void release_button(controls *c, const event *e) {
    if (e->code != c->press.code)
        return;
    if (c->drag == DRAG_ORBIT && !c->has_dragged) {
        bool is_second = is_near(&c->press, &c->click, DOUBLE_CLICK_SECONDS);
        c->click = is_second ? (event){0} : c->press;
        if (is_second) {
            camera_focus(c->actions.session, e->x, e->y);
            c->speed = 0;
        }
    }
    c->drag = DRAG_NONE;
    c->wheel = (event){0};
}

// Toward the surface under the pointer, which is therefore never passed and never leaves the pointer.
static void turn_wheel(controls *c, const event *e) {
    session *s = c->actions.session;
    if (c->held || c->drag == DRAG_LOOK) {
        choose_speed(c);
        c->speed *= pow(ZOOM_A_NOTCH, -e->notches);
        return;
    }
    if (!is_near(e, &c->wheel, WHEEL_PAUSE_SECONDS))
        camera_pick(s, e->x, e->y, &c->grip);
    c->wheel = *e;
    c->speed = 0;
    camera_free(s);
    camera_zoom(s, c->grip, pow(ZOOM_A_NOTCH, e->notches));
}

static void resize(session *s, const event *e) {
    if (e->x < 1 || e->y < 1)
        return;
    s->settings.size[0] = (uint32_t)fmin(e->x, GNR_MAX_SIZE);
    s->settings.size[1] = (uint32_t)fmin(e->y, GNR_MAX_SIZE);
    s->is_moving = true;
}

void controls_handle(controls *c, const event *e) {
    switch (e->kind) {
    case EVENT_PRESS:
    case EVENT_REPEAT:
    case EVENT_RELEASE:
        handle_key(c, e);
        break;
    case EVENT_BUTTON_DOWN:
        press_button(c, e);
        break;
    case EVENT_BUTTON_UP:
        release_button(c, e);
        break;
    case EVENT_MOVE:
        if (c->drag != DRAG_NONE)
            continue_drag(c, e);
        break;
    case EVENT_WHEEL:
        turn_wheel(c, e);
        break;
    case EVENT_DROP:
        *c = (controls){.actions = c->actions, .overlay = c->overlay};
        if (e->path && session_open_file(c->actions.session, e->path))
            camera_start(c->actions.session);
        break;
    case EVENT_RESIZE:
        resize(c->actions.session, e);
        break;
    case EVENT_EXPOSE:
        break;
    }
}

void controls_advance(controls *c, double seconds) {
    session *s = c->actions.session;
    if (c->held)
        fly(c, c->held, fmin(seconds, 0.25));
    c->tapped = 0;
    if (s->is_playing && s->shot.staging.seconds > 0)
        session_set_time(s, fmod(s->clock + seconds, s->shot.staging.seconds));
    camera_advance(s, seconds);
}
