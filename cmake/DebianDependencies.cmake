# CPack runs this on the installed files, to find the packages that the .deb needs. Its own search would put the
# viewer's libraries in Depends, where this one puts them in Recommends.
if(NOT CPACK_GENERATOR STREQUAL DEB)
    return()
endif()

file(GLOB_RECURSE required ${CPACK_TEMPORARY_DIRECTORY}/libgnomon*.so)
file(GLOB command ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/bin/*)
file(GLOB_RECURSE viewer ${CPACK_TEMPORARY_DIRECTORY}/viewer.so)
list(GET required 0 library)
get_filename_component(libraries ${library} DIRECTORY)

# dpkg-shlibdeps works only in a folder that looks like a source package.
file(WRITE ${CPACK_TOPLEVEL_DIRECTORY}/debian/control "")
execute_process(
    COMMAND dpkg-shlibdeps -O --ignore-missing-info -l${libraries} -dDepends ${required} ${command} -dRecommends ${viewer}
    WORKING_DIRECTORY ${CPACK_TOPLEVEL_DIRECTORY} OUTPUT_VARIABLE fields ERROR_VARIABLE errors RESULT_VARIABLE result)
if(NOT result EQUAL 0 OR NOT fields MATCHES "shlibs:Depends=([^\n]+)")
    message(FATAL_ERROR "dpkg-shlibdeps, of the package dpkg-dev, failed: ${result}\n${errors}")
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}")
if(fields MATCHES "shlibs:Recommends=([^\n]+)")
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ${CMAKE_MATCH_1}")
endif()
