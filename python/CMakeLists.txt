# Lays the package out in this folder of the build tree as it is in a wheel, ready to import.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
set(package ${CMAKE_CURRENT_BINARY_DIR}/gnomon)

file(GLOB bridge_sources CONFIGURE_DEPENDS bridge/*.c)
file(GLOB bridge_headers CONFIGURE_DEPENDS bridge/*.h)
set(headers ${PROJECT_SOURCE_DIR}/include/gnomon/render.h ${PROJECT_SOURCE_DIR}/include/gnomon/study.h ${bridge_headers})

# layout.c asserts that C lays each struct out as the bindings do.
add_custom_command(OUTPUT ${package}/_c.py layout.c
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bridge/bind.py ${PROJECT_VERSION} ${package}/_c.py layout.c
        ${headers}
    DEPENDS bridge/bind.py ${headers} VERBATIM)

add_library(gnomon_bridge MODULE ${bridge_sources} layout.c)
target_link_libraries(gnomon_bridge PRIVATE gnomon_flags gnomon_study_plan)
set_target_properties(gnomon_bridge PROPERTIES OUTPUT_NAME gnomon-python LIBRARY_OUTPUT_DIRECTORY ${package}/lib)

add_custom_target(gnomon_python ALL
    COMMAND ${CMAKE_COMMAND} -DSOURCES=${CMAKE_CURRENT_SOURCE_DIR}/gnomon -DPACKAGE=${package}
        -DPROGRAM=$<TARGET_FILE:gnomon_command>
        "-DLIBRARIES=$<TARGET_SONAME_FILE:gnomon_shared>;$<TARGET_SONAME_FILE:gnomon_render_shared>"
        -P ${PROJECT_SOURCE_DIR}/cmake/LinkPackage.cmake VERBATIM)
add_dependencies(gnomon_python gnomon_bridge gnomon_command)

# An interpreter cannot load a library that was built with a sanitizer.
if(GNOMON_BUILD_TESTS AND NOT GNOMON_SANITIZE AND NOT GNOMON_SANITIZE_THREADS)
    foreach(python ${Python3_EXECUTABLE} /usr/bin/python3)
        execute_process(COMMAND ${python} -c "import numpy, pytest" RESULT_VARIABLE lacks_modules OUTPUT_QUIET ERROR_QUIET)
        set(tester ${python})
        if(NOT lacks_modules)
            break()
        endif()
    endforeach()
    add_test(NAME python COMMAND ${tester} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/tests)
    set_tests_properties(python PROPERTIES LABELS cpu COST 50 ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()

if(SKBUILD)
    include(${PROJECT_SOURCE_DIR}/cmake/Wheel.cmake)
endif()
