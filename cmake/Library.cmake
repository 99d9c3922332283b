# gnomon_part(NAME SOURCE...) compiles one folder of libgnomon; src/CMakeLists.txt links the parts together.
find_package(Threads REQUIRED)
find_path(Vulkan_INCLUDE_DIR vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)

function(gnomon_part name)
    add_library(gnomon_${name} OBJECT ${ARGN})
    target_include_directories(gnomon_${name} PRIVATE ${gnomon_SOURCE_DIR}/include)
    target_include_directories(gnomon_${name} SYSTEM PRIVATE ${Vulkan_INCLUDE_DIR})
    target_compile_definitions(gnomon_${name} PRIVATE $<$<BOOL:${BUILD_SHARED_LIBS}>:GN_BUILD_SHARED>)
    set_property(GLOBAL APPEND PROPERTY gnomon_objects $<TARGET_OBJECTS:gnomon_${name}>)
endfunction()
