#include "gltf/io/formats.h"

#include "base/path.h"

#include <stddef.h>

#define BY_ASSIMP(extension) "Blender, or with Assimp: assimp export model" extension " model.glb -f glb2"

// These files do not say which way is up, and Assimp takes its angles in radians.
#define IF_Z_IS_UP ", adding -rx=-1.5707963 if the model has Z up"

// Without the flag, every name is an identifier.
#define BY_IFC_CONVERT "IfcOpenShell: IfcConvert --use-element-names model.ifc model.glb"

static const foreign_format formats[] = {
    {".obj", "an OBJ file", BY_ASSIMP(".obj") IF_Z_IS_UP},
    {".stl", "an STL file", BY_ASSIMP(".stl") IF_Z_IS_UP},
    {".fbx", "an FBX file", BY_ASSIMP(".fbx") " -gs"}, // The flag turns centimetres into metres.
    {".dae", "a COLLADA file", BY_ASSIMP(".dae")},
    {".ply", "a PLY file", BY_ASSIMP(".ply") IF_Z_IS_UP},
    {".ifc", "an IFC file", BY_IFC_CONVERT},
    {".ifczip", "a zipped IFC file", "unzip, and then " BY_IFC_CONVERT},
    {".3dm", "a Rhino file", "Rhino's own export"},
    {".skp", "a SketchUp file", "SketchUp's own export"},
    {".blend", "a Blender file", "Blender's own export"},
};

const foreign_format *find_foreign_format(const char *path) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}
