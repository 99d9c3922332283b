// CI preloads this library beside a recent lavapipe with GALLIVM_PERF=nopt. The tests spend about as long
// compiling shaders as running them. LLVM's full optimisation triples the first, and none triples the second,
// so this adds back the few steps that pay. It also spares LLVM a branch for each lane of a load or a store.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#define UNOPTIMISED_PASSES "mem2reg"
#define CHEAP_PASSES "sroa,early-cse,simplifycfg,instsimplify,adce"
#define SCATTER "llvm.masked.scatter."

// LLVM uses AVX2's gathers only on processors where they are fast, such as this one.
#define GATHERING_CPU "skylake"

// These are the parts of LLVM's C API that are used, so that its headers need not be installed.
void LLVMAddTargetDependentFunctionAttr(void *function, const char *name, const char *value);
void *LLVMBuildAlloca(void *builder, void *type, const char *name);
void *LLVMBuildGEP2(void *builder, void *type, void *base, void **indices, unsigned count, const char *name);
void *LLVMBuildSelect(void *builder, void *condition, void *then, void *otherwise, const char *name);
void *LLVMConstAllOnes(void *type);
void *LLVMConstNull(void *type);
void *LLVMCreateBuilderInContext(void *context);
void LLVMDisposeBuilder(void *builder);
void *LLVMGetCalledValue(void *call);
void *LLVMGetFirstBasicBlock(void *function);
void *LLVMGetFirstFunction(void *module);
void *LLVMGetFirstInstruction(void *block);
void *LLVMGetModuleContext(void *module);
void *LLVMGetNextBasicBlock(void *block);
void *LLVMGetNextFunction(void *function);
void *LLVMGetNextInstruction(void *instruction);
unsigned LLVMGetNumArgOperands(void *call);
void *LLVMGetOperand(void *value, unsigned index);
const char *LLVMGetValueName2(void *value, size_t *length);
unsigned LLVMGetVectorSize(void *type);
void *LLVMInt64TypeInContext(void *context);
void *LLVMIsACallInst(void *value);
void LLVMParseCommandLineOptions(int count, const char *const *options, const char *overview);
void LLVMPositionBuilderBefore(void *builder, void *instruction);
void LLVMSetOperand(void *value, unsigned index, void *operand);
void *LLVMTypeOf(void *value);
void *LLVMVectorType(void *type, unsigned count);

// The loader opens a driver privately, so its LLVM is found through it.
#define FIND(name) ((__typeof__(name) *)dlsym(driver, #name))
#define CALL(name, ...) FIND(name)(__VA_ARGS__)

static bool is_scatter(void *driver, void *call) {
    size_t length;
    const char *name = CALL(LLVMGetValueName2, CALL(LLVMGetCalledValue, call), &length);
    return strncmp(name, SCATTER, strlen(SCATTER)) == 0;
}

// Makes every lane store, and aims those that are masked off at `sink`, which is a `word`.
static void unmask_scatter(void *driver, void *builder, void *call, void *word, void *sink) {
    unsigned addresses_at = 1, mask_at = CALL(LLVMGetNumArgOperands, call) - 1;
    void *addresses = CALL(LLVMGetOperand, call, addresses_at), *mask = CALL(LLVMGetOperand, call, mask_at);
    void *mask_type = CALL(LLVMTypeOf, mask);
    void *zeros = CALL(LLVMConstNull, CALL(LLVMVectorType, word, CALL(LLVMGetVectorSize, mask_type)));
    CALL(LLVMPositionBuilderBefore, builder, call);
    void *sinks = CALL(LLVMBuildGEP2, builder, word, sink, &zeros, 1, "");
    CALL(LLVMSetOperand, call, addresses_at, CALL(LLVMBuildSelect, builder, mask, addresses, sinks, ""));
    CALL(LLVMSetOperand, call, mask_at, CALL(LLVMConstAllOnes, mask_type));
}

static void spare_branches(void *driver, void *context, void *function) {
    void *entry = CALL(LLVMGetFirstBasicBlock, function);
    if (!entry)
        return;
    CALL(LLVMAddTargetDependentFunctionAttr, function, "tune-cpu", GATHERING_CPU);

    void *builder = CALL(LLVMCreateBuilderInContext, context), *word = CALL(LLVMInt64TypeInContext, context);
    CALL(LLVMPositionBuilderBefore, builder, CALL(LLVMGetFirstInstruction, entry));
    void *sink = CALL(LLVMBuildAlloca, builder, word, "");
    __typeof__(LLVMGetNextInstruction) *next = FIND(LLVMGetNextInstruction);
    __typeof__(LLVMIsACallInst) *is_call = FIND(LLVMIsACallInst);
    for (void *block = entry; block; block = CALL(LLVMGetNextBasicBlock, block))
        for (void *i = CALL(LLVMGetFirstInstruction, block); i; i = next(i))
            if (is_call(i) && is_scatter(driver, i))
                unmask_scatter(driver, builder, i, word, sink);
    CALL(LLVMDisposeBuilder, builder);
}

// The tests run too briefly to repay allocating registers well. LLVM ignores an option that it does not know,
// and forgets them all when the driver is unloaded.
static void choose_quick_code(void *driver) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const char *const options[] = {"quick_jit", "-optimize-regalloc=0", "-enable-misched=0"};
    pthread_mutex_lock(&lock);
    CALL(LLVMParseCommandLineOptions, sizeof options / sizeof *options, options, "");
    pthread_mutex_unlock(&lock);
}

// Lavapipe calls this on each shader just before it makes the machine code.
__attribute__((visibility("default"))) void *LLVMRunPasses(void *module, const char *passes, void *machine,
                                                           void *settings) {
    Dl_info caller;
    dladdr(__builtin_return_address(0), &caller);
    void *driver = dlopen(caller.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    bool is_unoptimised = strcmp(passes, UNOPTIMISED_PASSES) == 0;
    void *error = CALL(LLVMRunPasses, module, is_unoptimised ? CHEAP_PASSES : passes, machine, settings);
    if (is_unoptimised) {
        for (void *f = CALL(LLVMGetFirstFunction, module); f; f = CALL(LLVMGetNextFunction, f))
            spare_branches(driver, CALL(LLVMGetModuleContext, module), f);
        choose_quick_code(driver);
    }
    dlclose(driver);
    return error;
}
