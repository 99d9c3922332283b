#include "study/sensors/file/file.h"

#include "base/threads.h"
#include "study/sensors/file/dialect.h"
#include "study/sensors/file/text.h"
#include "study/sensors/list.h"

#include <inttypes.h>

#define BLOCK_BYTES 262144 // A block ends with the first line that reaches this far.
#define WINDOW_BYTES (BLOCK_BYTES + RECORD_MOST_BYTES)

// A block is a run of whole lines.
typedef struct block {
    uint64_t offset, line;
    uint32_t first_sensor;
    uint64_t checksum; // Of its values, to tell if the file has changed.
} block;

struct sensor_file {
    char *path;
    text_file *text;
    bool is_z_up;
    dialect dialect, early_dialect; // At the end, and before the block of the first sensor.
    LIST_OF(block) blocks;          // The last is empty, and marks the end.
};

typedef struct block_reader {
    dialect dialect;
    uint64_t doubtful_line; // The first with a comma that may separate thousands.
    sensor_line line;
    char bytes[WINDOW_BYTES + 4];
} block_reader;

static void store(const sensor_file *f, const gnr_sensor_range *range, size_t index, const double *v) {
    double up[2] = {v[f->is_z_up ? 2 : 1], v[f->is_z_up ? 5 : 4]};
    double back[2] = {f->is_z_up ? 0 - v[1] : v[2], f->is_z_up ? 0 - v[4] : v[5]};
    if (range->positions)
        dvec3_store(range->positions + 3 * index, (dvec3){v[0], up[0], back[0]});
    if (range->normals)
        memcpy(range->normals + 3 * index, (float[]){(float)v[3], (float)up[1], (float)back[1]},
               sizeof(float[3]));
    if (range->areas)
        range->areas[index] = 1;
    if (range->surfaces)
        range->surfaces[index] = 0;
}

static uint64_t add_to_checksum(uint64_t checksum, const double values[SENSOR_COLUMNS]) {
    uint64_t bits[SENSOR_COLUMNS];
    memcpy(bits, values, sizeof bits);
    for (int i = 0; i < SENSOR_COLUMNS; i++)
        checksum = (checksum ^ checksum >> 32) * 31 + bits[i];
    return checksum;
}

static bool check_text(const block *b, const char *bytes, size_t size, failure *why) {
    if (b->offset == 0 && size >= 4 && memcmp(bytes, "PK\3\4", 4) == 0)
        return FAIL(why, "is a workbook or an archive, not text; save the sheet as CSV");
    return !memchr(bytes, '\0', size) || FAIL(why, "is not text; save it as CSV, in UTF-8");
}

// Reads the block that starts at `*b`, gives it its checksum, and gives the start of the next. That is the
// same at the end of the file. It stores the sensors that lie in `range`, which may be null.
static bool read_block(const sensor_file *f, block_reader *r, block *b, block *next,
                       const gnr_sensor_range *range, failure *why) {
    size_t size = WINDOW_BYTES;
    if (!text_read(f->text, b->offset, r->bytes, &size, why) || !check_text(b, r->bytes, size, why))
        return false;
    const char *at = r->bytes, *end = memcpy(r->bytes + size, "\n\0\0", 4);
    *next = (block){b->offset, b->line, .first_sensor = b->first_sensor};
    b->checksum = 0;
    for (; at < end && at < r->bytes + BLOCK_BYTES; at = r->line.record.next) {
        bool ok = dialect_read_line(&r->dialect, at, end, &r->line, why);
        if (r->line.record.next > end && size == WINDOW_BYTES && (ok || r->line.record.line_count == 1))
            ok = FAIL(why, "is longer than %d bytes", RECORD_MOST_BYTES);
        if (!ok)
            return FAIL(why, "line %" PRIu64 ": %s", next->line, why->message);
        if (!r->doubtful_line && dialect_is_in_doubt(&r->dialect))
            r->doubtful_line = next->line;
        next->line += r->line.record.line_count;
        if (!r->line.has_sensor)
            continue;
        if (range && next->first_sensor - range->first < range->count)
            store(f, range, next->first_sensor - range->first, r->line.values);
        b->checksum = add_to_checksum(b->checksum, r->line.values);
        next->first_sensor++;
    }
    next->offset += (uint64_t)((at < end ? at : end) - r->bytes);
    return true;
}

static bool index_blocks(sensor_file *f, block_reader *r, failure *why) {
    for (block b = {.line = 1}, next;; b = next) {
        if (b.first_sensor == 0)
            f->early_dialect = r->dialect;
        if (!read_block(f, r, &b, &next, NULL, why))
            return false;
        if (!LIST_ADD(f->blocks, b))
            return FAIL(why, "out of memory");
        if (next.first_sensor > GNR_MAX_SENSORS)
            return FAIL(why, "has more sensors than the limit of %d", GNR_MAX_SENSORS);
        if (next.offset == b.offset)
            break;
    }
    f->dialect = r->dialect;
    if (dialect_is_in_doubt(&f->dialect))
        return FAIL(why,
                    "line %" PRIu64 ": a comma in a number may separate thousands or decimals; write "
                    "decimal points, or separate the fields with semicolons",
                    r->doubtful_line);
    return sensor_file_count(f) > 0 || FAIL(why, "has no sensors; each is a line of x y z nx ny nz");
}

sensor_file *sensor_file_load(const char *path, bool is_z_up, failure *why) {
    sensor_file *f = calloc(1, sizeof *f);
    block_reader *r = calloc(1, sizeof *r);
    if (f)
        *f = (sensor_file){.path = strdup(path), .is_z_up = is_z_up};
    bool ok = (f && r && f->path) || FAIL(why, "out of memory");
    if (ok)
        f->text = text_open(path, why);
    ok = ok && f->text && index_blocks(f, r, why);
    free(r);
    if (ok)
        return f;
    failure_set(why, "%s: %s", path, why->message);
    sensor_file_destroy(f);
    return NULL;
}

void sensor_file_destroy(sensor_file *f) {
    if (!f)
        return;
    text_close(f->text);
    free(f->blocks.at);
    free(f->path);
    free(f);
}

uint32_t sensor_file_count(const sensor_file *f) {
    return f->blocks.at[f->blocks.count - 1].first_sensor;
}

typedef struct rereading {
    const sensor_file *file;
    const gnr_sensor_range *range;
    const block *first;
    volatile long failures;
    failure *why; // The first thread to fail fills it in.
} rereading;

// The first sensor's block may hold the header, so it is read as it was at first.
static void reread_block(void *data, uint32_t index) {
    rereading *work = data;
    const block *known = &work->first[index];
    block b = *known, next;
    failure why;
    block_reader *r = malloc(sizeof *r);
    if (r) {
        r->dialect = known->first_sensor > 0 ? work->file->dialect : work->file->early_dialect;
        r->doubtful_line = 0;
    }
    bool ok = (r || FAIL(&why, "out of memory")) && read_block(work->file, r, &b, &next, work->range, &why) &&
              ((b.checksum == known->checksum && next.first_sensor == known[1].first_sensor) ||
               FAIL(&why, "its sensors differ"));
    if (!ok && gn_atomic_add(&work->failures, 1) == 1)
        failure_set(work->why, "%s: cannot be read as it was when it was loaded: %s", work->file->path,
                    why.message);
    free(r);
}

static const block *block_of(const sensor_file *f, uint32_t sensor) {
    return LIST_FIND_LAST(f->blocks, block, first_sensor, sensor);
}

bool sensor_file_read(const sensor_file *f, const gnr_sensor_range *range, failure *why) {
    if (range->count == 0)
        return true;
    rereading work = {f, range, block_of(f, range->first), .why = why};
    const block *last = block_of(f, range->first + range->count - 1);
    gn_parallel_for(gn_thread_count(0), (uint32_t)(last - work.first) + 1, reread_block, &work);
    return !work.failures;
}
