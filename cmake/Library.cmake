# libgnomon: its folders are compiled once, and linked both as a shared and as a static library.
find_package(Threads REQUIRED)

# A host that brings its own Vulkan headers shares them.
if(TARGET Vulkan::Headers)
    set(gnomon_vulkan_headers $<TARGET_PROPERTY:Vulkan::Headers,INTERFACE_INCLUDE_DIRECTORIES>)
else()
    find_path(Vulkan_INCLUDE_DIR vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
    set(gnomon_vulkan_headers ${Vulkan_INCLUDE_DIR})
endif()

set(GNOMON_GLSL_DIR ${PROJECT_SOURCE_DIR}/include CACHE INTERNAL "Where shaders find gnomon/gnomon.glsl")
include(${CMAKE_CURRENT_LIST_DIR}/CompileHlsl.cmake)

# gnomon_part(NAME SOURCE...) compiles one folder of libgnomon, as the target gnomon_NAME.
function(gnomon_part name)
    add_library(gnomon_${name} OBJECT ${ARGN})
    target_include_directories(gnomon_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_include_directories(gnomon_${name} SYSTEM PRIVATE ${gnomon_vulkan_headers})
    if(NOT WIN32)
        target_compile_definitions(gnomon_${name} PRIVATE GN_BUILD_SHARED)
    endif()
    set_property(GLOBAL APPEND PROPERTY gnomon_objects $<TARGET_OBJECTS:gnomon_${name}>)
endfunction()

# gnomon_internal_library(NAME SOURCE...) compiles a folder that both libgnomon and the renderer use. Its objects go
# into libgnomon, and also make the static library gnomon_NAME. It exports nothing, so each has a private copy.
function(gnomon_internal_library name)
    gnomon_part(${name}_objects ${ARGN})
    add_library(gnomon_${name} STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:gnomon_${name}_objects>)
    set_target_properties(gnomon_${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()

# Objects marked dllexport would make every host of the static library export them, so a DLL gets a list.
function(gnomon_list_exports target)
    set(header ${PROJECT_SOURCE_DIR}/include/gnomon/gnomon.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nGN_API [^(]+" names "${text}")
    list(TRANSFORM names REPLACE ".*[ *]" "")
    list(JOIN names "\n" names)
    file(CONFIGURE OUTPUT gnomon.def CONTENT "EXPORTS\n${names}\n")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/gnomon.def)
endfunction()

# Links the parts. The renderer uses the shared library, so a call to anything but gnomon.h fails to link.
function(gnomon_link_parts)
    get_property(objects GLOBAL PROPERTY gnomon_objects)
    foreach(kind shared static)
        string(TOUPPER ${kind} type)
        add_library(gnomon_${kind} ${type} ${objects})
        target_include_directories(gnomon_${kind} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
        target_include_directories(gnomon_${kind} SYSTEM INTERFACE $<BUILD_INTERFACE:${gnomon_vulkan_headers}>)
        target_link_libraries(gnomon_${kind} PRIVATE Threads::Threads $<$<BOOL:${UNIX}>:m>)
        set_target_properties(gnomon_${kind} PROPERTIES OUTPUT_NAME gnomon LINKER_LANGUAGE C)
        if(NOT GNOMON_INSTALL)
            set_target_properties(gnomon_${kind} PROPERTIES EXCLUDE_FROM_ALL ON)
        endif()
    endforeach()

    # Hosts compile the mask's layout into their shaders, and a minor release may change it.
    set_target_properties(gnomon_shared PROPERTIES
        EXPORT_NAME gnomon VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    set_target_properties(gnomon_static PROPERTIES EXPORT_NAME static)
    if(WIN32)
        gnomon_list_exports(gnomon_shared)
    endif()
    if(MSVC)
        # gnomon.lib is the DLL's import library.
        set_target_properties(gnomon_static PROPERTIES OUTPUT_NAME gnomon_static)
    endif()

    add_library(gnomon::static ALIAS gnomon_static)
    if(BUILD_SHARED_LIBS)
        add_library(gnomon::gnomon ALIAS gnomon_shared)
    else()
        add_library(gnomon::gnomon ALIAS gnomon_static)
    endif()
endfunction()
