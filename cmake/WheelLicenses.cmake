# Copies to `destination` the licence of each Debian package that the files in `linked` load, or that a file in
# `built_in` comes from.
find_program(dpkg_query dpkg-query)
if(NOT dpkg_query)
    return()
endif()

# Every Linux has these, so a wheel leaves them out.
file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${linked} RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^(ld-|libgnomon|lib(c|m|z|dl|pthread|gcc_s|stdc\\+\\+)\\.so)")
foreach(file ${libraries} ${built_in})
    file(REAL_PATH ${file} file)
    execute_process(COMMAND ${dpkg_query} --search ${file} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX REPLACE "[:,].*" "" package "${owner}")
    if(package AND EXISTS /usr/share/doc/${package}/copyright)
        configure_file(/usr/share/doc/${package}/copyright ${destination}/${package} COPYONLY)
    else()
        message(STATUS "The wheel has no licence for ${file}")
    endif()
endforeach()
# Debian's files refer to these by name, in place of their text.
file(COPY /usr/share/common-licenses/Apache-2.0 DESTINATION ${destination})
