// Documents that the tests of values and the mutations share. Each starts the document again.
#ifndef GNOMON_TESTS_GLTF_SAMPLES_H
#define GNOMON_TESTS_GLTF_SAMPLES_H

// The unit square in Z = 0, facing +Z, with the colour (x, y, 0.2).
void sample_draco(void);

// Two triangles over four vertices, with filtered positions and normals.
void sample_meshopt(void);

// The triangle, bound to two joints: nodes 1 and 2.
void sample_skin(void);

// The triangle's corners as a point cloud, in each of Draco's two encodings.
void sample_draco_clouds(void);

// The triangle, with four variants. The first has a normal map on UV set 1, and the last has no mapping.
void sample_variants(void);

// Points and lines of every mode, with all that sample_everything has.
void sample_solids(void);

// A little of every feature that is not compression.
void sample_everything(void);

// A pointer of each form, at nodes, a material, a light and cameras.
void sample_pointers(void);

// All that this build can read, ending with null.
extern void (*const samples[])(void);

#endif
