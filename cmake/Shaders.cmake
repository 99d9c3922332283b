# gnomon_shader(TARGET FILE [NAME name] [DEFINES macro...]) compiles GLSL to `name.inc`, the words of its SPIR-V,
# for the target's C to include. The name is the file's own unless one file makes several shaders.
# The target is Vulkan 1.2, since in 1.3 a specialised workgroup size needs the maintenance4 feature.
find_program(GNOMON_GLSLANG NAMES glslangValidator glslang HINTS $ENV{VULKAN_SDK}/bin REQUIRED)

function(gnomon_shader target file)
    cmake_parse_arguments(PARSE_ARGV 2 shader "" "NAME" "DEFINES")
    if(NOT shader_NAME)
        get_filename_component(shader_NAME ${file} NAME)
    endif()
    list(TRANSFORM shader_DEFINES PREPEND -D)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${shader_NAME}.inc)
    set(decorate ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/DecorateFma.cmake)
    add_custom_command(OUTPUT ${output}
        COMMAND ${GNOMON_GLSLANG} --quiet -V --target-env vulkan1.2 -x ${shader_DEFINES}
            -I${gnomon_SOURCE_DIR}/src -I${gnomon_SOURCE_DIR}/include --depfile ${output}.d -o ${output}
            ${CMAKE_CURRENT_SOURCE_DIR}/${file}
        COMMAND ${CMAKE_COMMAND} -DFILE=${output} -P ${decorate}
        DEPENDS ${file} ${decorate}
        DEPFILE ${output}.d
        COMMENT "Compiling shader ${shader_NAME}"
        VERBATIM)
    set_property(TARGET ${target} APPEND PROPERTY GNOMON_SHADERS ${output})
    target_sources(${target} PRIVATE ${output})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# gnomon_translate_glsl(TARGET FILE...) respells files of src/ as C++, for the target to include as
# "translated/FILE.hpp". A file that one of them includes must be listed too.
function(gnomon_translate_glsl target)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/GlslToCpp.cmake)
    foreach(file ${ARGN})
        set(output ${CMAKE_CURRENT_BINARY_DIR}/translated/${file}.hpp)
        add_custom_command(OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -DSOURCE=${gnomon_SOURCE_DIR}/src/${file} -DOUTPUT=${output} -P ${script}
            DEPENDS ${gnomon_SOURCE_DIR}/src/${file} ${script}
            COMMENT "Translating ${file}"
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endforeach()
    # GLSL converts between integers and floats where C++ would warn.
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
