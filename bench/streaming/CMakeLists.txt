# timed_calls.h makes each function of gnomon.h but gn_get_mask a macro that books its time in the ledger. It is included ahead of
# every file, so the example's code is timed as it stands, and no call is missed.
set(header ${PROJECT_SOURCE_DIR}/include/gnomon/gnomon.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "GN_API (gn_result|void|bool) gn_[a-z_]+" functions "${declarations}")
list(TRANSFORM functions REPLACE "GN_API gn_result (.*)" "#define \\1(...) TIMED_RESULT(\\1, __VA_ARGS__)")
list(TRANSFORM functions REPLACE "GN_API void (.*)" "#define \\1(...) TIMED_VOID(\\1, __VA_ARGS__)")
list(TRANSFORM functions REPLACE "GN_API bool (.*)" "#define \\1(...) TIMED_BOOL(\\1, __VA_ARGS__)")
list(JOIN functions "\n" macros)
file(CONFIGURE OUTPUT timed_calls.h CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/ledger.h\"\n${macros}\n")

set(example ${PROJECT_SOURCE_DIR}/examples/streaming)
add_executable(bench_streaming main.c comparison.c compiles.c field.c flights.c instances.c ledger.c meshes.c report.c
    rig.c spy.c ${example}/flight.c ${example}/shadows.c)
target_compile_options(bench_streaming PRIVATE -include ${CMAKE_CURRENT_BINARY_DIR}/timed_calls.h)
target_include_directories(bench_streaming PRIVATE ..)
target_link_libraries(bench_streaming PRIVATE example_valley gnomon_shared)
gnomon_shader(bench_streaming compare.comp)
