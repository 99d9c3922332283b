cmake_minimum_required(VERSION 3.21)
project(gnomon VERSION 0.1.0 DESCRIPTION "Real-time ray-traced shadows on Vulkan" LANGUAGES C)

option(GNOMON_BUILD_COMMAND "Build the renderer and the gnomon command" ${PROJECT_IS_TOP_LEVEL})
option(GNOMON_BUILD_TESTS "Build the tests" OFF)
option(GNOMON_WERROR "Treat warnings as errors" OFF)
option(GNOMON_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

include(cmake/Compiler.cmake)

# A part is built once its folder has a CMakeLists.txt.
set(parts base gpu world shadows)
if(GNOMON_BUILD_COMMAND)
    find_package(PkgConfig REQUIRED)
    list(APPEND parts scene gltf render cli)
endif()
foreach(part ${parts})
    if(EXISTS ${PROJECT_SOURCE_DIR}/src/${part}/CMakeLists.txt)
        add_subdirectory(src/${part})
    endif()
endforeach()

if(GNOMON_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
