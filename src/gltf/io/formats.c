#include "gltf/io/formats.h"

#include "base/path.h"

#include <stddef.h>

#define BY_ASSIMP(extension) "Blender, or with Assimp: assimp export model" extension " model.glb -f glb2"

static const foreign_format formats[] = {
    {".obj", "an OBJ file", BY_ASSIMP(".obj")},
    {".stl", "an STL file", BY_ASSIMP(".stl")},
    {".fbx", "an FBX file", BY_ASSIMP(".fbx")},
    {".dae", "a COLLADA file", BY_ASSIMP(".dae")},
    {".ply", "a PLY file", BY_ASSIMP(".ply")},
    {".ifc", "an IFC file", "IfcOpenShell: IfcConvert model.ifc model.glb"},
    {".ifczip", "a zipped IFC file", "unzip, and then IfcOpenShell: IfcConvert model.ifc model.glb"},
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
