#include "base/median_split.h"

void median_split(located *points, uint32_t count, int axis, rng *random) {
    for (int64_t first = 0, last = (int64_t)count - 1, middle = count / 2; first < last;) {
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
        first = middle >= low ? low : first;
        last = middle <= high ? high : last;
        if (middle > high && middle < low)
            return;
    }
}
