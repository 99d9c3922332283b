// The names in scenes' files, before any is loaded.
#ifndef GNOMON_HOST_NAMES_H
#define GNOMON_HOST_NAMES_H

#include "base/failure.h"
#include "host/settings.h"

// Whether the settings ask for each of a file's variants in turn.
bool names_ask_all_variants(const shot_settings *settings);

// Among several scenes, a name to hide or to glaze need be in only one. This fails if one is in none, and
// otherwise lets each scene pass over those that it lacks.
bool names_share_among(word_list scenes, shot_settings *settings, failure *why);

#endif
