option(GNOMON_BUILD_VIEWER "Build `gnomon view`, which needs GLFW and Pango" ON)

if(GNOMON_BUILD_VIEWER)
    pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET glfw3>=3.3)
    pkg_check_modules(PANGO REQUIRED IMPORTED_TARGET pangocairo>=1.44)
    add_library(gnomon_viewer STATIC actions.c adaptation.c camera.c canvas.c controls.c font.c overlay.c
        pace.c readout.c rig.c session.c window.c)
    target_link_libraries(gnomon_viewer PUBLIC gnomon_host PkgConfig::GLFW PkgConfig::PANGO)
    target_include_directories(gnomon_viewer SYSTEM PUBLIC ${gnomon_vulkan_headers})

    # The command links only launch.c, so it starts without GLFW, Pango and all that they need.
    add_library(gnomon_viewer_module MODULE viewer.c)
    target_link_libraries(gnomon_viewer_module PRIVATE gnomon_viewer)
    set_target_properties(gnomon_viewer_module PROPERTIES OUTPUT_NAME viewer PREFIX "" SUFFIX .so
        LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:gnomon_render_shared>/gnomon)

    add_library(gnomon_viewer_launch STATIC launch.c)
    target_compile_definitions(gnomon_viewer_launch PRIVATE VIEWER_MODULE="gnomon/viewer.so")
    target_link_libraries(gnomon_viewer_launch PRIVATE ${CMAKE_DL_LIBS})
    add_dependencies(gnomon_viewer_launch gnomon_viewer_module)
else()
    add_library(gnomon_viewer_launch STATIC absent.c)
endif()
target_link_libraries(gnomon_viewer_launch PUBLIC gnomon_host)
