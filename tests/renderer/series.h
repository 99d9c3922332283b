// A case that runs with those of pieces.c, whose pipelines it shares.
#ifndef GNOMON_TESTS_SERIES_H
#define GNOMON_TESTS_SERIES_H

void a_series_fails_if_any_frame_is_inexact(void **state);

#endif
