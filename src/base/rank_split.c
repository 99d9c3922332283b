#include "base/rank_split.h"

void gn_split_at_rank(located *points, uint32_t count, uint32_t rank, int axis, rng *random) {
    for (int64_t first = 0, last = (int64_t)count - 1; first < last;) {
        float pivot = points[first + rng_below(random, (uint32_t)(last - first + 1))].at[axis];
        int64_t low = first, high = last;
        while (low <= high) {
            while (points[low].at[axis] < pivot)
                low++;
            while (points[high].at[axis] > pivot)
                high--;
            if (low <= high) {
                located kept = points[low];
                points[low++] = points[high];
                points[high--] = kept;
            }
        }
        first = rank >= low ? low : first;
        last = rank <= high ? high : last;
        if (rank > high && rank < low)
            return;
    }
}
