# cmake -DFILE=name.inc -P DecorateFma.cmake decorates each Fma of a shader's SPIR-V with NoContraction.
#
# GLSL.std.450 promises that Fma gives the same result for the same operands only where it has that decoration, which
# glslang leaves out even under `precise`. Without it a driver may fuse one use and split another, and so place a vertex
# differently in two triangles that share it.
file(READ ${FILE} text)
string(REGEX MATCHALL "0x[0-9a-f]+" words "${text}")
list(JOIN words "," text)

# OpExtInst of eight words: a type, the result, the set that glslang imports first, and Fma's number in that set.
set(fma "0x0008000c,0x[0-9a-f]+,(0x[0-9a-f]+),0x00000001,0x00000032")
string(REGEX MATCHALL "${fma}" uses "${text}")
list(JOIN uses "" uses)
string(REGEX REPLACE "${fma}" "0x00030047,\\1,0x0000002a,\n" decorations "${uses}")

# They go before the first OpDecorate. Only the header and names precede it, and neither can hold such a word.
if(decorations)
    string(REGEX MATCH "0x000[34]0047" first "${text}")
    string(FIND "${text}" "${first}" place)
    string(SUBSTRING "${text}" 0 ${place} head)
    string(SUBSTRING "${text}" ${place} -1 tail)
    file(WRITE ${FILE} "${head}\n${decorations}${tail}\n")
endif()
