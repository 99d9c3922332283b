// A soft lamp at a wall, from a host's images.
#include "shadows/room.h"
#include "suite.h"

INPUT_TEST(no_input_lets_a_soft_lamp_through_a_wall) {
    room r = room_make(SCENE_ALPHA_OPAQUE, true);
    for (feed f = 0; f < FEED_COUNT; f++) {
        take t = take_of(&r.scene, GN_TRACER_BEAM, &r.sight, &(habits){.feed = f, .far = 10});
        shares all = shares_of_answers(&t.answers);
        assert_walls_hold(&r, &all, 0.02);
        free(all.values);
        take_free(&t);
    }
    scene_free(&r.scene);
}
