# cmake -DSOURCE=file -DOUTPUT=file -P GlslToCpp.cmake respells a file of GLSL as C++, line for line.
# src/shading/glsl.hpp supplies the types and the built-in functions.
file(READ ${SOURCE} text)

set(swizzle "\\.([xyzw][xyzw][xyzw]?[xyzw]?|[rgba][rgba][rgba]?[rgba]?)")
if(text MATCHES "[^\n]*${swizzle} *[-+*/|&^]?=[^=][^\n]*")
    message(FATAL_ERROR "${SOURCE}: in C++ a swizzle is a copy, so this would do nothing:\n${CMAKE_MATCH_0}")
endif()

function(respell pattern replacement)
    string(REGEX REPLACE "${pattern}" "${replacement}" text "${text}")
    set(text "${text}" PARENT_SCOPE)
endfunction()

set(name "[A-Za-z_][A-Za-z0-9_]*")
set(edge "[^A-Za-z0-9_]")

respell("#include \"gpu/types.h\"|#extension [^\n]*" "")
respell("#include \"([^\"]+)\"" "#include \"translated/\\1.hpp\"")
respell("translated/(gnomon/layout.h).hpp" "\\1") # It is C already.
respell("#ifdef VULKAN" "#if 1")
respell("\\[\\[unroll\\]\\]" "UNROLLED")
respell("\\[\\[[a-z_]+\\]\\] |layout\\(constant_id = ${name}\\) " "")
respell("(${edge})precise " "\\1")
respell("([(,][ \n]*)(in)?out (${name}) " "\\1\\3 &")
respell("${swizzle}(${edge})" ".\\1()\\2")

# GLSL has no doubles.
respell("([^A-Za-z0-9_.])([0-9]+\\.[0-9]+(e-?[0-9]+)?|[0-9]+e-?[0-9]+)" "\\1\\2f")

# Its arrays are values.
respell("(${edge})(vec4|uint)\\[([0-9]+)\\]\\(" "\\1array_of(")
respell("(${edge})(vec4|uint)\\[([0-9]+)\\] " "\\1std::array<\\2, \\3> ")
respell("(${edge})(vec4|uint) (${name})\\[([A-Z0-9_]+)\\]" "\\1std::array<\\2, \\4> \\3")

respell("\n([a-z][^ \n(]*( [0-9]+>)? ${name}\\()" "\nFORMULA \\1")

# It calls a struct's name to make one.
set(constructors)
string(REGEX MATCHALL "\nstruct ${name}|\nSTRUCT\\(${name}" structs "${text}")
foreach(struct ${structs})
    string(REGEX REPLACE ".*[ (]" "" struct "${struct}")
    string(APPEND constructors "#define ${struct}(...) ${struct}{__VA_ARGS__}\n")
endforeach()

file(WRITE ${OUTPUT} "#pragma once\n${constructors}#line 1 \"${SOURCE}\"\n${text}")
