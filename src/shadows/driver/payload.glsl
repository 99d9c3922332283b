// What a ray of the pipeline carries.
#include "shadows/driver/any_hit.glsl"

struct payload {
    bool is_blocked;
    passage crossed;
};
