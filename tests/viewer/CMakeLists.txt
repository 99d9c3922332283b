if(NOT GNOMON_BUILD_VIEWER)
    gnomon_test(viewer_absent)
    return()
endif()

gnomon_test(viewer_parts LIBRARIES gnomon_viewer cli_test_support)

pkg_check_modules(FONTCONFIG REQUIRED IMPORTED_TARGET fontconfig)
gnomon_test(viewer_text LIBRARIES gnomon_viewer PkgConfig::FONTCONFIG)

pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)
gnomon_test(viewer_window SOURCES desktop.c LIBRARIES cli_test_support PkgConfig::X11)
# It mostly waits, so it starts early and other tests run beside it.
set_tests_properties(viewer_window PROPERTIES COST 200)
add_dependencies(test_viewer_window gnomon_command)
target_compile_definitions(test_viewer_window PRIVATE GNOMON_COMMAND="$<TARGET_FILE:gnomon_command>")
