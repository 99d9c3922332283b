// Times the glTF reader, and measures its peak memory, at 1 and 10 million triangles. The file is one
// terrain with positions, normals and UVs. Fails if either figure grows more than 12 times.
#include "gltf/gltf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    COLUMNS = 1000,
    RUNS = 5,
    VERTEX_SIZE = 8 * sizeof(float),
    MOST_GROWTH = 12
};

typedef struct measurement {
    double milliseconds, mebibytes;
} measurement;

static void write_header(FILE *file, uint32_t vertex_count, uint32_t index_count) {
    uint32_t vertex_bytes = vertex_count * VERTEX_SIZE, index_bytes = index_count * 4;
    char json[1024];
    int length = snprintf(
        json, sizeof json,
        "{'asset':{'version':'2.0'},'nodes':[{'mesh':0}],'buffers':[{'byteLength':%u}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'indices':3}]}],"
        "'bufferViews':[{'buffer':0,'byteLength':%u,'byteStride':32},"
        "{'buffer':0,'byteOffset':%u,'byteLength':%u}],'accessors':["
        "{'bufferView':0,'componentType':5126,'type':'VEC3','count':%u},"
        "{'bufferView':0,'byteOffset':12,'componentType':5126,'type':'VEC3','count':%u},"
        "{'bufferView':0,'byteOffset':24,'componentType':5126,'type':'VEC2','count':%u},"
        "{'bufferView':1,'componentType':5125,'type':'SCALAR','count':%u}]}   ",
        vertex_bytes + index_bytes, vertex_bytes, vertex_bytes, index_bytes, vertex_count, vertex_count,
        vertex_count, index_count);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    uint32_t json_bytes = (uint32_t)length / 4 * 4, binary_bytes = vertex_bytes + index_bytes;
    fputs("glTF", file);
    fwrite((uint32_t[]){2, 28 + json_bytes + binary_bytes, json_bytes}, 4, 3, file);
    fputs("JSON", file);
    fwrite(json, 1, json_bytes, file);
    fwrite(&binary_bytes, 4, 1, file);
    fwrite("BIN", 1, 4, file);
}

static bool write_terrain(const char *path, uint32_t triangle_count) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    uint32_t rows = triangle_count / (2 * COLUMNS), pitch = COLUMNS + 1;
    write_header(file, (rows + 1) * pitch, 3 * triangle_count);
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= COLUMNS; column++) {
            float x = (float)column, z = (float)row;
            fwrite((float[]){x, sinf(x), z, -cosf(x), 1, 0, x / COLUMNS, z / COLUMNS}, VERTEX_SIZE, 1, file);
        }
    }
    for (uint32_t cell = 0; cell < rows * COLUMNS; cell++) {
        uint32_t i = cell + cell / COLUMNS;
        fwrite((uint32_t[]){i, i + pitch, i + 1, i + 1, i + pitch, i + pitch + 1}, 4, 6, file);
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

static double now_in_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool load_and_report(const char *path, int report) {
    scene s;
    failure why;
    double start = now_in_milliseconds();
    if (!gltf_load(path, NULL, &s, NULL, &why)) {
        fprintf(stderr, "%s\n", why.message);
        return false;
    }
    measurement result = {.milliseconds = now_in_milliseconds() - start};
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    result.mebibytes = (double)usage.ru_maxrss / 1024;
    return write(report, &result, sizeof result) == sizeof result;
}

// A process's peak memory never falls, so each load has a process of its own.
static bool measure_once(const char *path, measurement *result) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    pid_t child = fork();
    if (child == 0)
        _exit(!load_and_report(path, ends[1]));
    close(ends[1]);
    bool reported = read(ends[0], result, sizeof *result) == sizeof *result;
    close(ends[0]);
    return child > 0 && waitpid(child, NULL, 0) == child && reported;
}

static bool measure(const char *path, uint32_t triangle_count, measurement *fastest) {
    if (!write_terrain(path, triangle_count)) {
        perror(path);
        return false;
    }
    *fastest = (measurement){.milliseconds = INFINITY};
    for (int i = 0; i < RUNS; i++) {
        measurement run;
        if (!measure_once(path, &run))
            return false;
        if (run.milliseconds < fastest->milliseconds)
            *fastest = run;
    }
    printf("| %9u | %8.1f | %8.1f |\n", triangle_count, fastest->milliseconds, fastest->mebibytes);
    return true;
}

int main(void) {
    char path[] = "bench-load-XXXXXX";
    int file = mkstemp(path);
    if (file < 0) {
        perror("cannot write in the current folder");
        return 1;
    }
    close(file);
    puts("| Triangles |       ms | Peak MiB |\n|----------:|---------:|---------:|");
    measurement small, large;
    bool measured = measure(path, 1000000, &small) && measure(path, 10000000, &large);
    remove(path);
    if (!measured)
        return 1;
    double time_growth = large.milliseconds / small.milliseconds,
           memory_growth = large.mebibytes / small.mebibytes;
    printf("| %9s | %8.1f | %8.1f |\n", "Ratio", time_growth, memory_growth);
    return time_growth > MOST_GROWTH || memory_growth > MOST_GROWTH;
}
