// Includes Embree 3 or 4, whichever the build has found.
#ifndef GNOMON_CPU_EMBREE_H
#define GNOMON_CPU_EMBREE_H

#if GNOMON_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#endif
