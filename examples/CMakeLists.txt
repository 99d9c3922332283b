# This is a standalone project, so the folder can be copied anywhere. It finds an installed gnomon, or fetches
# one from a repository if -DGNOMON_GIT_URL=... is given.
cmake_minimum_required(VERSION 3.21)
project(gnomon_examples LANGUAGES C)

set(GNOMON_GIT_URL "" CACHE STRING "A repository to fetch gnomon from, in place of an installed package")
set(GNOMON_GIT_TAG main CACHE STRING "The commit to fetch")

if(GNOMON_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(gnomon GIT_REPOSITORY ${GNOMON_GIT_URL} GIT_TAG ${GNOMON_GIT_TAG})
    FetchContent_MakeAvailable(gnomon)
elseif(NOT TARGET gnomon::gnomon)
    find_package(gnomon 0.1 REQUIRED)
endif()

find_package(Vulkan REQUIRED)
set(CMAKE_C_STANDARD 17)

# Compiles each shader to NAME.inc, a list of SPIR-V words that C code includes in an array.
function(add_shaders target)
    foreach(file ${ARGN})
        get_filename_component(name ${file} NAME)
        set(words ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
        add_custom_command(OUTPUT ${words} DEPENDS ${file} DEPFILE ${words}.d VERBATIM
            COMMAND Vulkan::glslangValidator --quiet -x -V --target-env vulkan1.2 -I${GNOMON_GLSL_DIR}
                --depfile ${words}.d -o ${words} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
        target_sources(${target} PRIVATE ${words})
    endforeach()
endfunction()

add_library(example_engine STATIC engine/descriptors.c engine/engine.c engine/kernel.c engine/pass.c
    engine/resources.c engine/scene.c)
target_include_directories(example_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(example_engine PUBLIC Vulkan::Vulkan $<$<BOOL:${UNIX}>:m>)
add_shaders(example_engine engine/cover.vert engine/scene.vert)

add_executable(minimal minimal/main.c)
target_link_libraries(minimal PRIVATE example_engine gnomon::gnomon)

add_executable(deferred deferred/main.c deferred/shadows.c deferred/targets.c)
target_link_libraries(deferred PRIVATE example_engine gnomon::gnomon)
add_shaders(deferred deferred/gbuffer.frag deferred/lighting.frag)

# Only main.c, flight.c and shadows.c call gnomon. Compiling its HLSL with glslang needs SPIRV-Tools.
find_program(GNOMON_SPIRV_AS spirv-as HINTS $ENV{VULKAN_SDK}/bin)
if(GNOMON_SPIRV_AS)
    find_package(Threads REQUIRED)
    add_library(example_valley STATIC streaming/land.c streaming/loader.c streaming/models.c streaming/renderer.c)
    target_link_libraries(example_valley PUBLIC example_engine Threads::Threads)
    add_shaders(example_valley streaming/skin.comp streaming/things.vert streaming/things.frag)
    gnomon_compile_hlsl(lighting.hlsl.inc streaming/lighting.hlsl frag)
    target_sources(example_valley PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/lighting.hlsl.inc)

    add_executable(streaming streaming/main.c streaming/flight.c streaming/shadows.c)
    target_link_libraries(streaming PRIVATE example_valley gnomon::gnomon)
else()
    message(STATUS "SPIRV-Tools is missing, so streaming is not built")
endif()

# A gnomon that is fetched has the renderer only with -DGNOMON_BUILD_RENDERER=ON.
if(TARGET gnomon::render)
    add_executable(thumbnail thumbnail/main.c)
    target_link_libraries(thumbnail PRIVATE gnomon::render)
else()
    message(STATUS "This gnomon has no libgnomon-render, so thumbnail is not built")
endif()
