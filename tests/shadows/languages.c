#include "languages.h"

#include "image.h"
#include "probe.h"
#include "readings.h"

#define ROWS 2048u

static const uint32_t glsl_code[] = {
#include "readings.comp.inc"
};
static const uint32_t hlsl_code[] = {
#include "readings.hlsl.inc"
};

typedef struct readings_push {
    VkDeviceAddress mask;
    uint32_t width, samples, stride, of_points, first_id, id_step, id_count, unused;
} readings_push;

static gpu_range *read_with(gpu_shader shader, const readings_push *push) {
    VkCommandBuffer commands = host_begin(&test_host);
    host_image image = image_create(&test_host, commands, VK_FORMAT_R32_UINT, READ_WORDS, ROWS);
    const gn_image none[GPU_SAMPLED_IMAGES] = {{0}};
    gpu_kernel kernel = {.shader = shader};
    assert_ok(gn_gpu_bind_images(&test_host.own, commands, none, image.view));
    assert_ok(gn_gpu_dispatch(&test_host.own, commands, &kernel, push, sizeof *push, ROWS / 64, 1));
    gn_gpu_barrier(&test_host.own, commands);
    gpu_range *words = image_read(&test_host, commands, &image);
    host_submit(&test_host);
    host_finish(&test_host);
    image_destroy(&test_host, &image);
    return words;
}

static float float_of(uint32_t word) {
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static bool is_partial(uint32_t word) {
    return float_of(word) > 0 && float_of(word) < 1;
}

language_counts assert_languages_agree(const gn_view *view, const sight *v, uint32_t lights, bool of_points) {
    // One id more than there are lights is looked up.
    readings_push push = {.mask = gn_get_mask(view),
                          .width = v->width,
                          .samples = v->samples,
                          .stride = ((uint32_t)sight_sample_count(v) / ROWS + 1) | 1,
                          .of_points = of_points,
                          .first_id = LIGHT_ID(0),
                          .id_step = LIGHT_ID(1) - LIGHT_ID(0),
                          .id_count = lights + 1};
    gpu_range *glsl = read_with(GPU_SHADER(glsl_code), &push),
              *hlsl = read_with(GPU_SHADER(hlsl_code), &push);
    language_counts counts = {0};
    for (size_t row = 0; row < ROWS; row++) {
        const uint32_t *wanted = (const uint32_t *)glsl->mapped + row * READ_WORDS;
        const uint32_t *found = (const uint32_t *)hlsl->mapped + row * READ_WORDS;
        for (uint32_t i = 0; i < READ_WORDS; i++)
            if (i < READ_BY_ID ? found[i] != wanted[i]
                               : !(fabsf(float_of(found[i]) - float_of(wanted[i])) < 1e-5f))
                fail_msg("word %u of row %zu is %#x in HLSL, and %#x in GLSL", i, row, found[i], wanted[i]);
        counts.lit += found[READ_LIT] > 0;
        counts.partly_lit += is_partial(found[READ_BY_ID]);
        counts.partly_open += is_partial(found[READ_SHARES]);
        counts.colored += found[READ_COLOR] != found[READ_COLOR + 2];
        counts.tinted += found[READ_TINT] != found[READ_TINT + 2];
        counts.costly += found[READ_COST] > 0;
    }
    gn_gpu_release(&test_host.own, &glsl);
    gn_gpu_release(&test_host.own, &hlsl);
    return counts;
}
