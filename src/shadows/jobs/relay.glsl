// lavapipe's limit on loops starts afresh in each workgroup. So a task that it cuts off is finished by a relay, in
// which each workgroup takes one **turn** at a task and then leaves it in a slot for the next. No workgroup waits for
// another: one that finds nothing to do ends.
//
// A turn starts at the entry that the task has reached. If one entry is too much for a turn, its walks carry on from
// the checkpoints in the slot's journal (beam/checkpoint.glsl), so little work is done twice.
//
// The CPU cannot know how many turns are needed. It records a few rounds, and each turn adds workgroups to the next.
#ifndef GNOMON_SHADOWS_JOBS_RELAY_GLSL
#define GNOMON_SHADOWS_JOBS_RELAY_GLSL

#include "shadows/frame.glsl"

#define RELAY FRAME.relay.at[0]
// These are reserved after a kernel's constants are chosen, so they may always have pages.
#define RELAYED_TASK(index) uvec2s(gni_page(RELAY.tasks, index)).at[gni_index_in_page(RELAY.tasks, index)]
#define NO_SLOT 0xffffffffu
#define MOST_ROWS 65535u // Every driver allows a command this high.
#define FIRST_QUOTA 2048u

// This is the state of a workgroup's turn, which is the same in all its lanes.
struct relay_turn {
    uint index;       // of its slot
    relay_slot slot;  // The turn keeps this copy up to date, and stores it at its end.
    bool has_journal; // It is still at its first entry, and its walks leave checkpoints.
    bool is_paused;   // A walk has used up the quota.
    uint steps_left;
    uint walks;           // the walks that it has started
    uint first_row, row;  // where the current walk's results start in the journal, and how far they have come
    bool is_saving;
    coherent_words journals; // These two repeat the record, as lavapipe 22.3 pays for a load that no lane needs.
    uint rows;
};

relay_turn own_turn;

// Every kernel that takes tasks defines these two for its teams.
bool is_first_lane();
uint of_first_lane(uint value);

bool is_relaying() {
    return IS_LAVAPIPE && push.jobs.round > 0;
}

void count_unfinished_task() {
    atomicAdd(FRAME.unfinished_tasks.at[0], 1);
}

void grow_next_round() {
    if (push.jobs.round < RELAY_ROUNDS && RELAY.rounds[push.jobs.round].height < MOST_ROWS - RELAY_SLOTS * 16)
        atomicAdd(RELAY.rounds[push.jobs.round].height, 1);
}

// A task counts as unfinished from now until a turn finishes it.
void hand_to_relay(uint team, uint entry) {
    count_unfinished_task();
    uint index = atomicAdd(RELAY.listed, 1);
    if (index < RELAY.capacity) {
        RELAYED_TASK(index) = uvec2(team, entry);
        atomicAdd(RELAY.unfinished, 1);
        grow_next_round();
    }
}

relay_slot fresh_slot(uint team, uint entry, uint pass) {
    return relay_slot(SLOT_TAKEN, team, entry, pass, 0, 0, 0, FIRST_QUOTA);
}

// Takes a slot whose task is waiting, or else puts a new task in a free one.
uint take_slot() {
    uint count = RELAY.slot_count, listed = min(RELAY.listed, RELAY.capacity), index = NO_SLOT, state = SLOT_WAITING;
    uint tries = RELAY.taken < listed ? 2 * count : count;
    for (uint i = 0; i < tries && index == NO_SLOT; i++) {
        state = i < count ? SLOT_WAITING : SLOT_FREE;
        if (atomicCompSwap(RELAY.slots[i % count].state, state, SLOT_TAKEN) == state)
            index = i % count;
    }
    if (index != NO_SLOT && state == SLOT_FREE) {
        uint number = atomicAdd(RELAY.taken, 1);
        if (number < listed) {
            uvec2 task = RELAYED_TASK(number);
            RELAY.slots[index] = fresh_slot(task.x, task.y, ALL_PASSES);
        } else {
            atomicExchange(RELAY.slots[index].state, SLOT_FREE);
            index = NO_SLOT;
        }
    }
    return index;
}

// Outside the relay, a team has the task of its own number. Returns false if it has none.
bool start_turn(uint team) {
    own_turn = relay_turn(0, fresh_slot(team, 0, ALL_PASSES), false, false, ~0u, 0, 0, 0, false, RELAY.journals,
                          RELAY.journal_rows);
    if (is_relaying()) {
        own_turn.index = NO_SLOT;
        if (is_first_lane())
            own_turn.index = take_slot();
        own_turn.index = of_first_lane(own_turn.index);
        memoryBarrierBuffer();
        if (own_turn.index != NO_SLOT) {
            own_turn.slot = RELAY.slots[own_turn.index];
            own_turn.steps_left = own_turn.slot.quota;
            own_turn.has_journal = true;
        }
    }
    return own_turn.index != NO_SLOT;
}

// The journal serves one entry. Those after it run freely until the driver cuts them off.
void close_journal() {
    own_turn.has_journal = false;
    own_turn.steps_left = ~0u;
}

// Leaves a task for its next turn, or frees its slot if it has ended. The last to end cancels the next round.
void end_turn(relay_slot next, bool has_ended) {
    memoryBarrierBuffer();
    if (!is_first_lane())
        return;
    RELAY.slots[own_turn.index] = next;
    grow_next_round();
    memoryBarrierBuffer();
    atomicExchange(RELAY.slots[own_turn.index].state, has_ended ? SLOT_FREE : SLOT_WAITING);
    if (has_ended && atomicAdd(RELAY.unfinished, -1) == 1 && push.jobs.round < RELAY_ROUNDS)
        atomicExchange(RELAY.rounds[push.jobs.round].height, 0);
}

#endif
