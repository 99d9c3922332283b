pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# gnomon_test(NAME [SOURCES more.c...] [LIBRARIES target...] [LABELS label...]) builds NAME.c as one test.
function(gnomon_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES;LABELS")
    add_executable(test_${name} ${name}.c ${test_SOURCES})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA ${test_LIBRARIES})
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS "${test_LABELS}")
endfunction()

file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group ${groups})
    get_filename_component(folder ${group} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
