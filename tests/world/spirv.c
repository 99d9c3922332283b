// Watertightness needs a shared vertex or edge to give the same bits in every triangle. Vulkan promises that
// only of arithmetic that is decorated NoContraction, so these tests read the shaders as they were built.
#include "support/unit.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define MAX_WORDS (1 << 20)
#define HEADER_WORDS 5
#define NO_CONTRACTION 42
#define GLSL_FMA 50

enum {
    OP_NAME = 5,
    OP_EXT_INST = 12,
    OP_FUNCTION = 54,
    OP_STORE = 62,
    OP_DECORATE = 71,
    OP_F_NEGATE = 127,
    OP_F_ADD = 129,
    OP_F_SUB = 131,
    OP_F_MUL = 133,
    OP_F_DIV = 136,
    OP_VECTOR_TIMES_SCALAR = 142, // the products of vectors and matrices run from here to OP_DOT
    OP_DOT = 148,
};

static const char *const shaders[] = {SHADERS};

// The variables that must be `precise`, by function.
static const struct {
    const char *function, *variable;
} exact_values[] = {
    {"anchored", "position"},
    {"placement", "origin"},
    {"from_camera", "relative"},
    {"place_point", "placed"},
    {"in_axes", "corner"},
    {"trace_leaf", "w"},
    {"draw_leaf", "x"},
    {"draw_leaf", "y"},
    {"edges_of", "dx"},
    {"edges_of", "dy"},
    {"edges_of", "dw"},
    {"corner_weights", "x"},
    {"corner_weights", "y"},
    {"corner_weights", "weights"},
    {"owns_ray", "x"},
    {"owns_ray", "y"},
    {"meet_triangle", "a"},
    {"meet_triangle", "b"},
    {"meet_triangle", "c"},
    {"test_pair", "from"},
    {"edge_normal", "normal"},
    {"find_wedge", "from"},
    {"line_of", "constant"},
    {"turned_back", "across"},
    {"samples_below", "rise"},
    {"samples_below", "side"},
    {"triangle_normal", "low1"},
    {"triangle_normal", "low2"},
    {"triangle_normal", "normal"},
};

typedef struct module {
    uint32_t *words, *end;
    // By id.
    const char **names;
    bool *is_exact;
} module;

#define EACH_INSTRUCTION(m, at) \
    for (const uint32_t *(at) = (m).words + HEADER_WORDS; (at) < (m).end; (at) += *(at) >> 16)

static uint32_t opcode(const uint32_t *instruction) {
    return *instruction & 0xffff;
}

static module read_module(const char *path) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    module m = {.words = zeroed(MAX_WORDS, sizeof *m.words)};
    char token[64];
    for (m.end = m.words; m.end < m.words + MAX_WORDS && fscanf(file, " %63[^, \n],", token) == 1;)
        if (strncmp(token, "0x", 2) == 0)
            *m.end++ = (uint32_t)strtoul(token, NULL, 16);
    assert_true(feof(file));
    (void)fclose(file);
    uint32_t id_bound = m.words[3];
    m.names = zeroed(id_bound, sizeof *m.names);
    m.is_exact = zeroed(id_bound, sizeof *m.is_exact);
    EACH_INSTRUCTION(m, at) {
        assert_in_range(*at >> 16, 1, m.end - at);
        if (opcode(at) == OP_NAME)
            m.names[at[1]] = (const char *)(at + 2);
        if (opcode(at) == OP_DECORATE && at[2] == NO_CONTRACTION)
            m.is_exact[at[1]] = true;
    }
    return m;
}

static void free_module(module *m) {
    free(m->words);
    free(m->names);
    free(m->is_exact);
}

static bool is_fma(const uint32_t *instruction) {
    return opcode(instruction) == OP_EXT_INST && instruction[4] == GLSL_FMA;
}

static bool is_arithmetic(const uint32_t *instruction) {
    uint32_t op = opcode(instruction);
    return op == OP_F_NEGATE || op == OP_F_ADD || op == OP_F_SUB || op == OP_F_MUL || op == OP_F_DIV ||
           (op >= OP_VECTOR_TIMES_SCALAR && op <= OP_DOT) || is_fma(instruction);
}

// A function's name is followed by its parameters' types.
static bool is_named(const module *m, uint32_t id, const char *name) {
    const char *own = m->names[id];
    return own && strcspn(own, "(") == strlen(name) && strncmp(own, name, strlen(name)) == 0;
}

TEST(every_fma_gives_the_same_result_wherever_it_is_used) {
    size_t count = 0;
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; i++) {
        module m = read_module(shaders[i]);
        EACH_INSTRUCTION(m, at) {
            count += is_fma(at);
            if (is_fma(at) && !m.is_exact[at[2]])
                fail_msg("%s: Fma %%%u lacks NoContraction", shaders[i], at[2]);
        }
        free_module(&m);
    }
    assert_true(count > 0);
}

// glslang emits an expression just before its store, with a call's arguments stored in variables named
// "param". Returns how many operations give the value.
static size_t check_value(const module *m, const char *function, const char *variable) {
    size_t checked = 0, exact = 0, loose = 0;
    bool is_inside = false;
    EACH_INSTRUCTION(*m, at) {
        if (opcode(at) == OP_FUNCTION)
            is_inside = is_named(m, at[2], function);
        if (is_arithmetic(at))
            ++*(m->is_exact[at[2]] ? &exact : &loose);
        if (opcode(at) == OP_STORE && is_inside && is_named(m, at[1], variable)) {
            if (loose > 0)
                fail_msg("`%s` in %s() has %zu operations without NoContraction", variable, function, loose);
            checked += exact;
        }
        if ((opcode(at) == OP_STORE && !is_named(m, at[1], "param")) || opcode(at) == OP_FUNCTION)
            exact = loose = 0;
    }
    return checked;
}

TEST(no_driver_may_rearrange_what_triangles_share) {
    enum {
        VALUES = sizeof exact_values / sizeof *exact_values
    };
    size_t checked[VALUES] = {0};
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; i++) {
        module m = read_module(shaders[i]);
        for (size_t v = 0; v < VALUES; v++)
            checked[v] += check_value(&m, exact_values[v].function, exact_values[v].variable);
        free_module(&m);
    }
    for (size_t v = 0; v < VALUES; v++)
        if (checked[v] == 0)
            fail_msg("no shader computes `%s` in %s()", exact_values[v].variable, exact_values[v].function);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_fma_gives_the_same_result_wherever_it_is_used),
        cmocka_unit_test(no_driver_may_rearrange_what_triangles_share),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
