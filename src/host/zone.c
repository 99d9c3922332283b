#include "host/zone.h"

#include "host/suggestion.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

static const char *zone_folder(void) {
    const char *folder = getenv("TZDIR");
    return folder && *folder ? folder : "/usr/share/zoneinfo";
}

static FILE *open_in_zone_folder(const char *name) {
    char path[4096];
    return snprintf(path, sizeof path, "%s/%s", zone_folder(), name) < (int)sizeof path ? fopen(path, "rb")
                                                                                        : NULL;
}

// The C library takes a name that it cannot find as UTC, and says nothing. The zones in right/ count leap
// seconds, which gnomon's times do not.
static bool is_in_tzdata(const char *name) {
    bool is_plain = name[0] != '/' && !strchr(name, '.') && strncmp(name, "right/", 6) != 0;
    FILE *file = is_plain ? open_in_zone_folder(name) : NULL;
    if (!file)
        return false;
    char magic[4];
    bool is_zone = fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "TZif", sizeof magic) == 0;
    fclose(file);
    return is_zone;
}

// Finds the zone whose name, or whose town, is most like what was typed. tzdata.zi has a line "Z NAME ..."
// for each zone and "L TARGET NAME" for each alias.
static bool find_nearest_name(const char *typed, char nearest[ZONE_NAME_SIZE]) {
    FILE *file = open_in_zone_folder("tzdata.zi");
    if (!file)
        return false;
    suggestion meant = {.typed = typed};
    *nearest = '\0';
    for (char line[256], name[ZONE_NAME_SIZE]; fgets(line, sizeof line, file);) {
        if (sscanf(line, "Z %63s", name) != 1 && sscanf(line, "L %*s %63s", name) != 1)
            continue;
        const char *town = strrchr(name, '/');
        suggestion before = meant;
        suggestion_consider(&meant, town && !strchr(typed, '/') ? town + 1 : name);
        if (meant.best && (!before.best || meant.distance < before.distance))
            memcpy(nearest, name, ZONE_NAME_SIZE);
    }
    fclose(file);
    // An abbreviation such as PST is one slip from another zone's.
    return *nearest != '\0' && (meant.distance == 0 || strlen(typed) > 4);
}

// UTC+2 is two hours ahead, as people mean it, though POSIX reads it the other way.
static bool read_fixed(const char *name, int32_t *offset) {
    bool has_prefix = strncasecmp(name, "UTC", 3) == 0 || strncasecmp(name, "GMT", 3) == 0;
    name += has_prefix ? 3 : 0;
    return (calendar_read_offset(&name, offset) || has_prefix) && *name == '\0';
}

static bool refuse_name(const char *name, const char *nearest, failure *why) {
    if (!is_in_tzdata("Etc/UTC"))
        return FAIL(why,
                    "cannot look up the time zone '%s', since %s has none; install tzdata, or give an offset "
                    "such as +02:00",
                    name, zone_folder());
    if (nearest)
        return FAIL(why, "unknown time zone '%s'; did you mean %s?", name, nearest);
    return FAIL(why, "unknown time zone '%s'; give a name such as Europe/Paris, or an offset such as +02:00",
                name);
}

bool zone_open(const char *name, time_zone *zone, failure *why) {
    return zone_open_by(NULL, name, zone, why);
}

bool zone_open_by(zone_rules *rules, const char *name, time_zone *zone, failure *why) {
    *zone = zone_fixed(0);
    if (read_fixed(name, &zone->offset))
        return true;
    char nearest[ZONE_NAME_SIZE], setting[ZONE_NAME_SIZE + 1];
    if (strlen(name) >= ZONE_NAME_SIZE || !is_in_tzdata(name)) {
        bool has_nearest = find_nearest_name(name, nearest) && is_in_tzdata(nearest);
        if (!has_nearest || strcasecmp(name, nearest) != 0)
            return refuse_name(name, has_nearest ? nearest : NULL, why);
        name = nearest;
    }
    *zone = (time_zone){.kind = ZONE_NAMED, .rules = rules};
    snprintf(zone->name, sizeof zone->name, "%s", name);
    if (rules)
        return true;
    snprintf(setting, sizeof setting, ":%s", name);
    if (setenv("TZ", setting, 1) != 0)
        return FAIL(why, "out of memory");
    tzset();
    return true;
}

moment zone_moment(time_zone zone, double time) {
    if (zone.rules)
        return (moment){time, zone.rules(zone.name, time)};
    time_t whole = (time_t)floor(time);
    struct tm t;
    if (zone.kind != ZONE_NAMED || !localtime_r(&whole, &t))
        return (moment){time, zone.offset};
    time_t day = date_to_days((date){t.tm_year + 1900, t.tm_mon + 1, t.tm_mday});
    int seconds = t.tm_hour * 3600 + t.tm_min * 60 + t.tm_sec;
    return (moment){time, (int32_t)(day * SECONDS_A_DAY + seconds - whole)};
}

// No offset is a day long, so those of a day before and a day after are the only ones that can apply.
int zone_find_reading(time_zone zone, double reading, moment moments[2]) {
    bool holds[2];
    for (int i = 0; i < 2; i++) {
        int32_t offset = zone_moment(zone, reading + (i ? SECONDS_A_DAY : -SECONDS_A_DAY)).offset;
        moments[i] = (moment){reading - offset, offset};
        holds[i] = zone_moment(zone, moments[i].time).offset == offset;
    }
    if (holds[1] && !holds[0])
        moments[0] = moments[1];
    return moments[0].offset == moments[1].offset ? 1 : holds[0] + holds[1];
}

moment zone_reach_reading(time_zone zone, double reading) {
    moment moments[2];
    if (zone_find_reading(zone, reading, moments) > 0)
        return moments[0];
    // The clocks jump over the reading at some second between these two.
    double before = floor(moments[1].time), after = ceil(moments[0].time);
    while (after - before > 1) {
        double middle = floor((before + after) / 2);
        *(zone_moment(zone, middle).offset == moments[0].offset ? &before : &after) = middle;
    }
    return zone_moment(zone, after);
}

double zone_midnight(time_zone zone, int32_t day) {
    return zone_reach_reading(zone, (double)day * SECONDS_A_DAY).time;
}

double *zone_midnights(time_zone zone, date first, uint32_t count) {
    double *midnights = malloc(((size_t)count + 1) * sizeof *midnights);
    for (uint32_t i = 0; midnights && i <= count; i++)
        midnights[i] = zone_midnight(zone, date_to_days(first) + (int32_t)i);
    return midnights;
}
