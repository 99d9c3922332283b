pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Long tests start first, so that the short ones fill the cores at the end.
function(gnomon_test_run name command labels)
    add_test(NAME ${name} COMMAND ${command} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS "${labels}")
    if(long IN_LIST labels)
        set_tests_properties(${name} PROPERTIES COST 100)
    endif()
endfunction()

# The cases that match `pattern` make a second test, NAME_long. With * they all do, and the name stays.
function(gnomon_test_runs name program pattern labels)
    if(NOT pattern)
        gnomon_test_run(${name} ${program} "${labels}")
    elseif(pattern STREQUAL "*")
        gnomon_test_run(${name} ${program} long)
    else()
        gnomon_test_run(${name} "${program};--except;${pattern}" "${labels}")
        gnomon_test_run(${name}_long "${program};${pattern}" long)
    endif()
endfunction()

# gnomon_test(NAME [SOURCES more.c...] [LIBRARIES target...] [LONG pattern] [BOTH_DEVICES [QUICK_ON_VULKAN]])
# builds NAME.c as one test. The cases that match LONG are left to `./dev test --all`.
#
# With BOTH_DEVICES, NAME runs every case on the CPU device, and LONG applies to a second run, NAME_vulkan. That
# run mostly waits for lavapipe's shader compiler, so it is long too, unless it is QUICK_ON_VULKAN.
function(gnomon_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "BOTH_DEVICES;QUICK_ON_VULKAN" "LONG" "SOURCES;LIBRARIES")
    add_executable(test_${name} ${name}.c ${test_SOURCES})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA ${test_LIBRARIES})
    if(NOT test_BOTH_DEVICES)
        gnomon_test_runs(${name} test_${name} "${test_LONG}" "")
        return()
    endif()
    gnomon_test_run(${name} test_${name} cpu)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT GNOMON_DEVICE=cpu)
    if(test_QUICK_ON_VULKAN)
        gnomon_test_runs(${name}_vulkan test_${name} "${test_LONG}" "")
    else()
        gnomon_test_runs(${name}_vulkan test_${name} "${test_LONG}" long)
    endif()
endfunction()

file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group ${groups})
    get_filename_component(folder ${group} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
