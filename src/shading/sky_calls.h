// The sky's formulas, for C. Include shading/records.h first.
#ifndef GNOMON_SHADING_SKY_CALLS_H
#define GNOMON_SHADING_SKY_CALLS_H

#ifdef __cplusplus
extern "C" {
#endif

// Gives the sky's luminance toward a unit direction, with its map blurred by a GGX lobe of this alpha.
void shading_sample_sky(const sky_record *sky, const vec3 *direction, float alpha, vec3 *luminance);

// Unpacks texels of a sky's picture into three floats each.
void shading_unpack_rgbe(const u32 *texels, u32 count, float *colors);

#ifdef __cplusplus
}
#endif

#endif
