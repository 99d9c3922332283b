# What a Python wheel holds beside the package's sources. scikit-build-core installs this component.

# A wheel has no symbolic links, so each library is a single file that has its soname.
set_target_properties(gnomon_shared gnomon_render_shared PROPERTIES
    VERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(gnomon_shared gnomon_render_shared gnomon_bridge gnomon_command PROPERTIES
    INSTALL_RPATH $ORIGIN/../lib INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gnomon_shared gnomon_render_shared gnomon_bridge gnomon_command
    LIBRARY DESTINATION gnomon/lib COMPONENT wheel NAMELINK_SKIP
    RUNTIME DESTINATION gnomon/bin COMPONENT wheel)
install(FILES ${PROJECT_BINARY_DIR}/python/gnomon/_c.py DESTINATION gnomon COMPONENT wheel)

# auditwheel copies in the libraries that gnomon links, and their licences must go with them.
install(CODE "
    set(linked [[$<TARGET_FILE:gnomon_command>;$<TARGET_FILE:gnomon_render_shared>]])
    set(built_in [[${GNOMON_REGULAR_FONT};${Stb_INCLUDE_DIR}/stb_image.h;${glm_DIR}]])
    set(destination [[${SKBUILD_METADATA_DIR}/licenses]])
    include([[${CMAKE_CURRENT_LIST_DIR}/WheelLicenses.cmake]])" COMPONENT wheel)
