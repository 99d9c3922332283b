option(GNOMON_BUILD_VIEWER "Build `gnomon view`, which needs GLFW and Pango" ON)

if(GNOMON_BUILD_VIEWER)
    pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET glfw3>=3.3)
    pkg_check_modules(PANGO REQUIRED IMPORTED_TARGET pangocairo>=1.44)
    add_library(gnomon_viewer STATIC actions.c adaptation.c camera.c canvas.c controls.c font.c overlay.c
        pace.c readout.c rig.c session.c viewer.c window.c)
    target_link_libraries(gnomon_viewer PUBLIC PkgConfig::GLFW PkgConfig::PANGO)
    target_include_directories(gnomon_viewer SYSTEM PUBLIC ${gnomon_vulkan_headers})
else()
    add_library(gnomon_viewer STATIC absent.c)
endif()
target_link_libraries(gnomon_viewer PUBLIC gnomon_host)
