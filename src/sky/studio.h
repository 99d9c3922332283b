// A photographer's studio, with soft boxes over a grey sweep.
#ifndef GNOMON_SKY_STUDIO_H
#define GNOMON_SKY_STUDIO_H

#include "sky/source.h"

sky_source sky_source_of_studio(void);

#endif
