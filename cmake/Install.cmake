# What `cmake --install` and CPack put in place. An installed tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gnomon)
install(TARGETS gnomon_shared gnomon_static EXPORT gnomon-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gnomon TYPE INCLUDE REGEX "/(render|present|study)\\.h$" EXCLUDE)
install(EXPORT gnomon-targets NAMESPACE gnomon:: DESTINATION ${package_folder})
configure_package_config_file(cmake/gnomon-config.cmake.in package/gnomon-config.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
# A program written for one release builds with every later one.
write_basic_package_version_file(package/gnomon-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/gnomon-config.cmake
    ${PROJECT_BINARY_DIR}/package/gnomon-config-version.cmake cmake/CompileHlsl.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(UNIX)
    set(pc_private_libraries "-lm -pthread")
endif()
configure_file(cmake/gnomon.pc.in package/gnomon.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/gnomon.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(GNOMON_BUILD_RENDERER)
    install(TARGETS gnomon_render_shared EXPORT gnomon-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(FILES include/gnomon/render.h include/gnomon/present.h include/gnomon/study.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/gnomon)
    set_target_properties(gnomon_render_shared PROPERTIES INSTALL_RPATH $ORIGIN)
    configure_file(cmake/gnomon-render.pc.in package/gnomon-render.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/package/gnomon-render.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()

install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)
install(DIRECTORY examples TYPE DOC)

# Installs what `gnomon SUBCOMMAND` prints.
function(gnomon_install_printed subcommand name folder)
    set(file ${PROJECT_BINARY_DIR}/package/${name})
    add_custom_command(OUTPUT ${file} COMMAND gnomon_command ${subcommand} > ${file} DEPENDS gnomon_command VERBATIM)
    add_custom_target(gnomon_${subcommand} ALL DEPENDS ${file})
    install(FILES ${file} DESTINATION ${folder})
endfunction()

if(GNOMON_BUILD_COMMAND)
    install(TARGETS gnomon_command)
    # The command holds two Noto fonts, whose licence must go with them.
    find_file(GNOMON_FONT_LICENSE NAMES fonts-noto-core/copyright noto-fonts/LICENSE google-noto-fonts-common/LICENSE
        PATHS /usr/share/doc /usr/share/licenses)
    if(GNOMON_FONT_LICENSE)
        install(FILES ${GNOMON_FONT_LICENSE} TYPE DOC RENAME copyright.noto-fonts)
    endif()
    file(RELATIVE_PATH libraries_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(gnomon_command PROPERTIES INSTALL_RPATH $ORIGIN/${libraries_from_command})
    if(GNOMON_BUILD_VIEWER)
        install(TARGETS gnomon_viewer_module DESTINATION ${CMAKE_INSTALL_LIBDIR}/gnomon)
        set_target_properties(gnomon_viewer_module PROPERTIES INSTALL_RPATH $ORIGIN/..)
    endif()
    if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
        gnomon_install_printed(manual gnomon.1 ${CMAKE_INSTALL_MANDIR}/man1)
        gnomon_install_printed(completion gnomon ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    if(CMAKE_SYSTEM_NAME STREQUAL Linux)
        list(APPEND CPACK_GENERATOR DEB)
        set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
    endif()
    set(CPACK_PACKAGE_CONTACT "The gnomon authors")
    set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
    set(CPACK_PACKAGE_DESCRIPTION "A library that gives a Vulkan renderer a shadow mask, and a glTF renderer built on it.")
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/DebianDependencies.cmake)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
        "libvulkan1, mesa-vulkan-drivers | vulkan-icd, libvulkan-dev, fonts-noto-core, fonts-noto-cjk, tzdata")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, glslang-tools")
    include(CPack)
endif()
