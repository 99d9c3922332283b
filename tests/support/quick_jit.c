// CI preloads this library beside a recent lavapipe with GALLIVM_PERF=nopt. The tests spend about as long
// compiling shaders as running them. LLVM's full optimisation triples the first, and none triples the second,
// so this adds back the few steps that pay: it tidies the code, and keeps values in registers.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#define UNOPTIMISED_PASSES "mem2reg"
#define CHEAP_PASSES "sroa,early-cse,simplifycfg,instsimplify,adce"

// Allocating registers well takes quadratic time, which a larger shader seldom runs long enough to repay.
#define MOST_THOROUGH_INSTRUCTIONS 20000

// These are the parts of LLVM's C API that are used, so that its headers need not be installed.
void *LLVMGetFirstFunction(void *module);
void *LLVMGetNextFunction(void *function);
void *LLVMGetFirstBasicBlock(void *function);
void *LLVMGetNextBasicBlock(void *block);
void *LLVMGetFirstInstruction(void *block);
void *LLVMGetNextInstruction(void *instruction);
void LLVMParseCommandLineOptions(int count, const char *const *options, const char *overview);

// The loader opens a driver privately, so its LLVM is found through it.
#define FIND(driver, name) ((__typeof__(name) *)dlsym(driver, #name))
#define CALL(driver, name, ...) FIND(driver, name)(__VA_ARGS__)

static unsigned count_instructions(void *driver, void *module) {
    __typeof__(LLVMGetNextInstruction) *next = FIND(driver, LLVMGetNextInstruction);
    unsigned count = 0;
    for (void *f = CALL(driver, LLVMGetFirstFunction, module); f; f = CALL(driver, LLVMGetNextFunction, f))
        for (void *b = CALL(driver, LLVMGetFirstBasicBlock, f); b; b = CALL(driver, LLVMGetNextBasicBlock, b))
            for (void *i = CALL(driver, LLVMGetFirstInstruction, b); i; i = next(i))
                count++;
    return count;
}

// LLVM ignores an option that it does not know. They are the process's, so a shader that compiles beside
// another may get the other's allocator, which changes only its speed.
static void choose_allocator(void *driver, bool is_thorough) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const char *const options[] = {"quick_jit", is_thorough ? "-optimize-regalloc=1" : "-optimize-regalloc=0",
                                   "-grow-region-complexity-budget=0", "-enable-misched=0"};
    pthread_mutex_lock(&lock);
    CALL(driver, LLVMParseCommandLineOptions, sizeof options / sizeof *options, options, "");
    pthread_mutex_unlock(&lock);
}

// Lavapipe calls this on each shader just before it makes the machine code.
__attribute__((visibility("default"))) void *LLVMRunPasses(void *module, const char *passes, void *machine,
                                                           void *settings) {
    Dl_info caller;
    dladdr(__builtin_return_address(0), &caller);
    void *driver = dlopen(caller.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    bool is_unoptimised = strcmp(passes, UNOPTIMISED_PASSES) == 0;
    void *error =
        CALL(driver, LLVMRunPasses, module, is_unoptimised ? CHEAP_PASSES : passes, machine, settings);
    if (is_unoptimised)
        choose_allocator(driver, count_instructions(driver, module) <= MOST_THOROUGH_INSTRUCTIONS);
    dlclose(driver);
    return error;
}
