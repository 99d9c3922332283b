// Lets a walk go on over several turns of the relay (jobs/relay.glsl). A walk has this shape:
//
//     walk w = start_walk(...);
//     if (restores(w))
//         ...keep() all that the walk changes...
//     while (has_steps(w))
//         ...
//     if (saves(w))
//         ...keep() the same, with no loop but unrolled ones...
//
// Each turn runs the kernel from the start of its entry. The walks that earlier turns have finished get their results
// from the journal, and take no steps. The next one also gets its stack.
#ifndef GNOMON_SHADOWS_BEAM_CHECKPOINT_GLSL
#define GNOMON_SHADOWS_BEAM_CHECKPOINT_GLSL

#include "gpu/jobs.glsl"
#include "shadows/beam/walk.glsl"
#include "shadows/jobs/relay.glsl"

// A journal starts with two sides for stacks, so that a turn which is cut off while it saves one spoils nothing.
#define SIDE_ROWS ((STACK_SIZE + LANES - 1) / LANES * 2)

// A journal that overflows is not read again.
#define JOURNAL(row) \
    own_turn.journals.at[(own_turn.index * own_turn.rows + min(row, own_turn.rows - 1)) * LANES + LANE]

// Counts a step against the turn's quota, if the walk has one left to take.
bool has_steps(walk w) {
    if (!IS_LAVAPIPE)
        return w.size > 0;
    bool has_step = w.size > 0 && own_turn.steps_left > 0;
    own_turn.steps_left -= uint(has_step);
    return has_step;
}

bool restores(inout walk w) {
    if (!IS_LAVAPIPE)
        return false;
    own_turn.is_saving = false;
    own_turn.first_row = own_turn.row = max(own_turn.row, 2 * SIDE_ROWS);
    bool is_finished = own_turn.walks < own_turn.slot.finished_walks;
    bool is_restored = own_turn.has_journal && !own_turn.is_paused && (is_finished || own_turn.slot.stack_size > 0);
    if (is_restored) {
        w.size = is_finished ? 0 : own_turn.slot.stack_size;
        for (uint i = LANE, row = own_turn.slot.side * SIDE_ROWS; i < w.size; i += LANES, row += 2)
            walk_stack[i] = uvec2(JOURNAL(row), JOURNAL(row + 1));
        w.size = are_loops_cut_off(push.width) ? 0 : w.size;
    }
    return is_restored;
}

// A walk that stops for a reason of its own must empty its stack first.
bool saves(walk w) {
    if (!IS_LAVAPIPE)
        return false;
    own_turn.is_saving = true;
    bool is_saved = own_turn.has_journal && !own_turn.is_paused && own_turn.walks >= own_turn.slot.finished_walks;
    own_turn.walks++;
    if (is_saved) {
        share();
        uint side = own_turn.slot.side ^ 1u;
        for (uint i = LANE, row = side * SIDE_ROWS; i < w.size; i += LANES, row += 2) {
            JOURNAL(row) = walk_stack[i].x;
            JOURNAL(row + 1) = walk_stack[i].y;
        }
        is_saved = !are_loops_cut_off(push.width);
        if (is_saved) {
            own_turn.slot.side = side;
            own_turn.slot.stack_size = w.size;
            own_turn.slot.finished_walks += uint(w.size == 0);
            own_turn.is_paused = w.size > 0;
            own_turn.row = own_turn.first_row;
        }
    }
    return is_saved;
}

// Restores or saves one of this lane's values.
void keep(inout uint value) {
    if (own_turn.is_saving)
        JOURNAL(own_turn.row) = value;
    else
        value = JOURNAL(own_turn.row);
    own_turn.row++;
}

void keep(inout float value) {
    uint bits = floatBitsToUint(value);
    keep(bits);
    value = uintBitsToFloat(bits);
}

void keep(inout bool value) {
    uint bits = uint(value);
    keep(bits);
    value = bits != 0;
}

void keep(inout uvec4 values) {
    [[unroll]] for (uint i = 0; i < 4; i++)
        keep(values[i]);
}

void keep(inout vec4 values) {
    [[unroll]] for (uint i = 0; i < 4; i++)
        keep(values[i]);
}

#endif
