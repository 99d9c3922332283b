// A build with sanitizers links this into every executable, so that they judge gnomon alone.

#define HOOK __attribute__((visibility("default")))

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer chooses these names

// LLVM loses memory with each shader that lavapipe compiles, and fontconfig as it reads its settings. The
// strings that LLVM keeps seem lost, because their owners are in plain_heap.c's unsearched memory.
HOOK const char *__lsan_default_suppressions(void) {
    return "leak:libLLVM\nleak:libfontconfig\nleak:libstdc++";
}

// GCC's runtime guesses the bounds of a loaded library's thread-local block from the bytes before it. Now and
// then it guesses wrongly, and crashes as it looks for leaks (google/sanitizers#1322).
HOOK const char *__lsan_default_options(void) {
    return "print_suppressions=0:intercept_tls_get_addr=0";
}

// Embree and TBB are not instrumented, so nothing seems to order what TBB's own threads do. This ignores only
// their calls: to the C library, to compare Embree's settings, and to count its memory with an atomic. A
// `race:` line for the libraries themselves would also hide the filter functions that they call.
HOOK const char *__tsan_default_suppressions(void) {
    return "called_from_lib:libembree\n"
           "called_from_lib:libtbb.so\n"
           "race_top:^count_bytes$\n"
           "race:^std::*basic_string*::compare\n";
}

HOOK const char *__tsan_default_options(void) {
    return "halt_on_error=1";
}

// NOLINTEND(bugprone-reserved-identifier)

// Libraries stay loaded. Once a driver was unloaded, all that its variables point to would count as lost.
HOOK int dlclose(void *library) {
    (void)library;
    return 0;
}
