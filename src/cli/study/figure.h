// A study's result as a figure: an image with a legend, or a .glb of the coloured mesh.
//
// The calls come in this order: figure_check before any work, figure_create once the sensors are known and
// before the study runs, figure_take for each run of sensors, and figure_write at the end.
#ifndef GNOMON_CLI_STUDY_FIGURE_H
#define GNOMON_CLI_STUDY_FIGURE_H

#include "base/failure.h"
#include "host/settings.h"

#include <gnomon/study.h>

typedef struct figure figure;

// It chooses the colours, and the range that they span by default.
typedef enum figure_quantity {
    FIGURE_AMOUNT,
    FIGURE_DIFFERENCE, // It diverges from 0.
    FIGURE_RATIO,      // It diverges from 1.
} figure_quantity;

// A figure shows one column of the results. Strings are in UTF-8. All that is pointed to must outlive the
// figure.
typedef struct figure_desc {
    const char *path;
    const shot_settings *settings; // Of these it reads the size, samples, camera, background and method.
    gnr_scene *scene;              // The design with its context. It is only read.
    gnr_sensors *sensors;          // Every one of them must be taken.
    double north;                  // As in gnr_study_desc.
    const char *length_unit;       // The scene's, for a plan's scale bar.

    figure_quantity quantity;
    double range[2];    // The values at the scale's two ends, or NAN to fit them to the results.
    const char *column; // As in the CSV: "sun_hours".
    const char *title;  // "Hours of sun"
    const char *unit;   // "hours", "%", "kWh/m²", or empty.
    // Short lines under the title: the period, the place, what is compared. Null ones are left out.
    const char *captions[4];
} figure_desc;

// Whether the path's extension is .glb or an image's.
bool figure_claims(const char *path);

// Checks that such a file can hold a figure of this size. It touches no file.
bool figure_check(const char *path, const shot_settings *settings, failure *why);

// Refuses more sensors than a .glb can hold, and a camera that the scene lacks.
figure *figure_create(const figure_desc *desc, failure *why);

// Null is ignored.
void figure_destroy(figure *f);

// Copies the results of `count` sensors from `first` on. `shown` is the column, with NAN where it has no
// value. `amounts` is the design's own measure, which is `shown` again unless that is a comparison.
void figure_take(figure *f, uint32_t first, uint32_t count, const float *shown, const float *amounts);

// Writes the file whole or not at all. An image is drawn on the device, so destroy the studies first.
bool figure_write(figure *f, gnr_device *device, failure *why);

#endif
