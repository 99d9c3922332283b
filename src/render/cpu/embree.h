// Includes Embree 3 or 4, whichever the build has found.
#ifndef GNOMON_CPU_EMBREE_H
#define GNOMON_CPU_EMBREE_H

#if GNOMON_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

// Some GCCs miscompile Embree's AVX-512 code, Debian 12's among them. They store a mask of 16 bits and load
// 64, so rtcOccluded16 may never return.
#ifdef __x86_64__
#define EMBREE_ISA_SETTING "max_isa=avx2"
#else
#define EMBREE_ISA_SETTING ""
#endif

#endif
