#include "study/weather/gaps.h"

#include "study/weather/sun_path.h"

#include <stdlib.h>

#define FARTHEST_DAYS 7 // From which a gap is filled.
#define FAINT 20        // In W/m^2. Less may be rounded or cut off in one column and not in another.

typedef enum gap_kind {
    GAP_OF_ONE,
    GAP_BUT_GLOBAL,
    GAP_OF_MORE,
    GAP_KINDS
} gap_kind;

// What matters here of a record's sun_path.
typedef struct record_sun {
    float height, share, extraterrestrial;
} record_sun;

typedef struct filler {
    gnr_weather *w;
    record_sun *suns; // They are zero for the records that are dark.
    struct {
        uint32_t count, first_line;
    } gaps[GAP_KINDS];
} filler;

static void note_gap(filler *f, gap_kind kind, const weather_record *r) {
    if (f->gaps[kind].count++ == 0)
        f->gaps[kind].first_line = r->line;
}

static void find_suns(filler *f) {
    for (uint32_t i = 0; i < f->w->record_count; i++) {
        const weather_record *r = &f->w->records[i];
        if (r->global == 0 && r->direct == 0 && r->diffuse == 0)
            continue;
        sun_path path;
        sun_path_trace(f->w, r, 0, &path);
        f->suns[i] = (record_sun){(float)path.mean.y, (float)path.share, (float)path.extraterrestrial};
    }
}

// By the format, a record shorter than an hour holds its own Wh/m^2. EnergyPlus reads W/m^2, and so that is
// what most files have. A month without one bright moment tells the first kind.
static void convert_energies(const gnr_weather_desc *desc, filler *f) {
    gnr_weather *w = f->w;
    float per_hour = (float)w->records_per_hour, clearest = 0;
    if (w->records_per_hour == 1 || w->record_count < 28 * 24 * w->records_per_hour)
        return;
    for (uint32_t i = 0; i < w->record_count; i++)
        if (f->suns[i].height > 0.2f)
            clearest = fmaxf(clearest, fmaxf(w->records[i].global / f->suns[i].height, w->records[i].direct) /
                                           f->suns[i].extraterrestrial);
    if (clearest == 0 || clearest * per_hour > 1.1f)
        return;
    for (weather_record *r = w->records; r < w->records + w->record_count; r++) {
        r->global *= per_hour;
        r->direct *= per_hour;
        r->diffuse *= per_hour;
    }
    weather_warn(desc, "its radiation is too faint for W/m2, so it is read as the Wh/m2 of each record");
}

// Erbs, Klein and Duffie (1982). The clearness index is the share of the light that passes the atmosphere.
static double diffuse_fraction(double clearness_index) {
    double k = clearness_index;
    if (k <= 0.22)
        return 1 - 0.09 * k;
    return k > 0.8 ? 0.165 : 0.9511 + k * (-0.1604 + k * (4.388 + k * (-16.638 + k * 12.336)));
}

// Dividing by a low sun's height magnifies any error, so the result is held to what very clear air lets pass.
static float rebuild_direct(const weather_record *r, record_sun sun) {
    double clearest = sun.share * sun.extraterrestrial * pow(0.85, pow(air_mass(sun.height), 0.678));
    return (float)fmin(fmaxf(r->global - r->diffuse, 0) / sun.height, clearest);
}

// Some writers leave zeros in the columns that they lack.
static void doubt_zeros(weather_record *r, record_sun sun) {
    if (r->global == 0 && fmaxf(r->diffuse, 0) + fmaxf(r->direct, 0) * sun.height > FAINT)
        r->global = NAN;
    else if (r->global > FAINT && r->direct == 0 && r->diffuse == 0)
        r->direct = r->diffuse = NAN;
}

// Rebuilds what a record's own values imply.
static void rebuild(filler *f, weather_record *r, record_sun sun) {
    doubt_zeros(r, sun);
    if (sun.share == 0) {
        r->global = r->diffuse = isnan(r->global) ? fmaxf(r->diffuse, 0) : r->global;
        r->direct = 0;
    } else if (isnan(r->global)) {
        r->global = r->diffuse + r->direct * sun.height;
        note_gap(f, isnan(r->global) ? GAP_OF_MORE : GAP_OF_ONE, r);
    } else if (isnan(r->direct) && isnan(r->diffuse)) {
        double above = sun.share * sun.extraterrestrial * sun.height;
        r->diffuse = r->global * (float)diffuse_fraction(r->global / above);
        r->direct = rebuild_direct(r, sun);
        r->diffuse = r->global - r->direct * sun.height;
        note_gap(f, GAP_BUT_GLOBAL, r);
    } else if (isnan(r->direct)) {
        r->direct = rebuild_direct(r, sun);
        note_gap(f, GAP_OF_ONE, r);
    } else if (isnan(r->diffuse)) {
        r->diffuse = fmaxf(r->global - r->direct * sun.height, 0);
        note_gap(f, GAP_OF_ONE, r);
    }
}

// Takes the mean of the same time on the nearest day or days that have it. The global light stays missing for
// now, so that no record is filled from one that was filled itself.
static bool borrow(gnr_weather *w, uint32_t index) {
    weather_record *r = &w->records[index];
    for (int64_t days = 1; days <= FARTHEST_DAYS; days++) {
        float direct = 0, diffuse = 0, count = 0;
        for (int64_t side = -1; side <= 1; side += 2) {
            int64_t other = index + side * days * 24 * w->records_per_hour;
            if (other >= 0 && other < w->record_count && !isnan(w->records[other].global)) {
                direct += w->records[other].direct;
                diffuse += w->records[other].diffuse;
                count++;
            }
        }
        if (count > 0) {
            r->direct = isnan(r->direct) ? direct / count : r->direct;
            r->diffuse = isnan(r->diffuse) ? diffuse / count : r->diffuse;
            return true;
        }
    }
    return false;
}

// The global column is the one that stations measure best, so the other two are scaled to it. The direct
// light grows by a tenth at most, since under a low sun the shortfall is the sky's.
static void reconcile(const gnr_weather_desc *desc, filler *f) {
    double global = 0, parts = 0;
    for (uint32_t i = 0; i < f->w->record_count; i++) {
        weather_record *r = &f->w->records[i];
        float height = f->suns[i].height, sum = r->diffuse + r->direct * height;
        if (isnan(r->global))
            r->global = sum;
        global += r->global;
        parts += sum;
        if (sum > 0)
            r->direct *= fminf(r->global / sum, 1.1f);
        r->diffuse = fmaxf(r->global - r->direct * height, 0);
    }
    if (global > 0 && fabs(parts - global) > 0.02 * global)
        weather_warn(desc,
                     "its direct and diffuse radiation add up to %.0f%% of the global, and are scaled to it",
                     100 * parts / global);
}

static void report_gaps(const gnr_weather_desc *desc, const filler *f) {
    static const char *const remedies[GAP_KINDS] = {
        [GAP_OF_ONE] = "one kind of radiation is missing, and is rebuilt from the other two",
        [GAP_BUT_GLOBAL] = "only the global radiation is given, and is split by Erbs's model",
        [GAP_OF_MORE] = "the radiation is missing, and is taken from the nearest days",
    };
    for (int kind = 0; kind < GAP_KINDS; kind++) {
        uint32_t count = f->gaps[kind].count, line = f->gaps[kind].first_line;
        if (count == 1)
            weather_warn(desc, "line %u: %s", line, remedies[kind]);
        else if (count > 1)
            weather_warn(desc, "line %u and %u more: %s", line, count - 1, remedies[kind]);
    }
}

bool weather_fill_gaps(const gnr_weather_desc *desc, gnr_weather *w, failure *why) {
    filler f = {.w = w, .suns = calloc(w->record_count, sizeof *f.suns)};
    if (!f.suns)
        return FAIL(why, "out of memory");
    find_suns(&f);
    convert_energies(desc, &f);
    for (uint32_t i = 0; i < w->record_count; i++)
        rebuild(&f, &w->records[i], f.suns[i]);
    bool ok = true;
    for (uint32_t i = 0; ok && i < w->record_count; i++)
        ok = !isnan(w->records[i].global) || borrow(w, i) ||
             FAIL(why, "line %u: the radiation is missing, as it is at that hour for %d days on either side",
                  w->records[i].line, FARTHEST_DAYS);
    if (ok) {
        report_gaps(desc, &f);
        reconcile(desc, &f);
    }
    free(f.suns);
    return ok;
}
