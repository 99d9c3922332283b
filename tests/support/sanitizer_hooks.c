// A GNOMON_SANITIZE build links this into every executable, so that LeakSanitizer judges gnomon alone.

#define HOOK __attribute__((visibility("default")))

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer chooses these names

// LLVM loses memory with each shader that lavapipe compiles, and fontconfig as it reads its settings.
HOOK const char *__lsan_default_suppressions(void) {
    return "leak:libLLVM\nleak:libfontconfig";
}

// GCC's runtime guesses the bounds of a loaded library's thread-local block from the bytes before it. Now and
// then it guesses wrongly, and crashes as it looks for leaks (google/sanitizers#1322).
HOOK const char *__lsan_default_options(void) {
    return "print_suppressions=0:intercept_tls_get_addr=0";
}

// NOLINTEND(bugprone-reserved-identifier)

// Libraries stay loaded. Once a driver was unloaded, all that its variables point to would count as lost.
HOOK int dlclose(void *library) {
    (void)library;
    return 0;
}
