// The other formats that models come in, which have to be converted to glTF.
#ifndef GNOMON_GLTF_IO_FORMATS_H
#define GNOMON_GLTF_IO_FORMATS_H

typedef struct foreign_format {
    const char *extension;
    const char *name, *remedy; // For a message.
} foreign_format;

// Goes by the path's extension. It is null for one that it does not know.
const foreign_format *find_foreign_format(const char *path);

#endif
