pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Long tests start first, so that the short ones fill the cores at the end.
function(gnomon_test_run name command labels)
    add_test(NAME ${name} COMMAND ${command} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS "${labels}")
    if(long IN_LIST labels)
        set_tests_properties(${name} PROPERTIES COST 100)
    endif()
endfunction()

# gnomon_test(NAME [SOURCES more.c...] [LIBRARIES target...] [LONG pattern]) builds NAME.c as one test. The cases
# that match LONG make a second test, NAME_long, for `./dev test --all`. With * they all do, and the name stays.
function(gnomon_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "LONG" "SOURCES;LIBRARIES")
    add_executable(test_${name} ${name}.c ${test_SOURCES})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA ${test_LIBRARIES})
    if(NOT test_LONG)
        gnomon_test_run(${name} test_${name} "")
    elseif(test_LONG STREQUAL "*")
        gnomon_test_run(${name} test_${name} long)
    else()
        gnomon_test_run(${name} "test_${name};--except;${test_LONG}" "")
        gnomon_test_run(${name}_long "test_${name};${test_LONG}" long)
    endif()
endfunction()

file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group ${groups})
    get_filename_component(folder ${group} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
