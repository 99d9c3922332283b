// Folds the sums of each point's runs into their total, least and most, so that little has to be read back.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/sums/fold.h"

layout(local_size_x = FOLD_GROUP) in;
PUSH_CONSTANTS(fold_push)

void main() {
    uint point = flat_invocation();
    if (point >= push.count)
        return;
    folded_sum all = folded_sum(0, 0, ~0u, 0);
    for (uint run = 0; run < push.run_count; run++) {
        uint sum = push.sums.at[point * push.run_count + run], low = all.total_low + sum;
        all = folded_sum(low, all.total_high + uint(low < sum), min(all.least, sum), max(all.most, sum));
    }
    push.folded.at[point] = all;
}
