// lavapipe gives all of a shader's loops 65,535 iterations between them. After that, it silently ends every loop
// after its first iteration.
#ifndef GNOMON_GPU_JOBS_GLSL
#define GNOMON_GPU_JOBS_GLSL

// Runs a loop that needs at least two iterations, and returns whether the driver ended it early. `unknown` is any
// value that the compiler cannot know, which keeps it from removing the loop.
bool are_loops_cut_off(uint unknown) {
    uint iterations = 0;
    for (uint bits = unknown | 3u; bits != 0; bits &= bits - 1)
        iterations++;
    return iterations < 2;
}

#endif
