#include "cli/flags/recite.h"

#include "cli/flags/values.h"
#include "host/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// With the fewest digits that read back as the same numbers.
static void write_numbers(char *text, const double *numbers, int count) {
    for (int i = 0; i < count && !isnan(numbers[0]); i++) {
        char digits[32];
        for (int precision = 15; precision <= 17; precision++) {
            snprintf(digits, sizeof digits, "%.*g", precision, numbers[i] + 0.0);
            if (strtod(digits, NULL) == numbers[i])
                break;
        }
        snprintf(text + strlen(text), LONGEST_VALUE - strlen(text), "%s%s", i ? "," : "", digits);
    }
}

static void write_rate(char *text, const frame_rate *rate) {
    write_numbers(text, (double[]){rate->frames, rate->seconds}, rate->seconds == 1 ? 1 : 2);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '/';
}

static void write_backdrop(char *text, const backdrop *b) {
    if (b->kind == GNR_BACKGROUND_COLOR)
        snprintf(text, LONGEST_VALUE, "%02x%02x%02x", b->color[0], b->color[1], b->color[2]);
    else
        snprintf(text, LONGEST_VALUE, "%s", b->kind == GNR_BACKGROUND_SKY ? "sky" : "transparent");
}

static void write_lamp(char *text, const lamp *l) {
    double numbers[] = {l->position[0], l->position[1], l->position[2], l->candela, l->range};
    write_numbers(text, numbers, isinf(l->range) ? 4 : 5);
    if ((l->color[0] & l->color[1] & l->color[2]) != 255)
        snprintf(text + strlen(text), LONGEST_VALUE - strlen(text), ",#%02x%02x%02x", l->color[0],
                 l->color[1], l->color[2]);
}

// A flag that is repeated could not say "picture", which is left out as the default.
static void write_shown(char *text, const shown_list *list) {
    for (const shown_output *item = list->items; item < list->items + list->count; item++)
        snprintf(text + strlen(text), LONGEST_VALUE - strlen(text), "%s%s%s%s", *text ? "," : "",
                 choice_name(&output_choice, item->output).text, item->file == FILE_UNSAID ? "" : ".",
                 choice_name(&file_choice, item->file).text);
}

static const char *write_selector(char *text, const selector *which) {
    if (which->word || !which->has_number)
        return which->word;
    snprintf(text, LONGEST_VALUE, "%u", which->number);
    return text;
}

const char *recite_value(const flag *f, const options *o, uint32_t index, char text[LONGEST_VALUE]) {
    const void *field = (const char *)o + f->offset;
    const uint32_t *counts = field;
    *text = '\0';
    if (f->kind == FLAG_WORDS)
        return index < ((const word_list *)field)->count ? ((const word_list *)field)->words[index] : NULL;
    if (f->kind == FLAG_VIEWS)
        return index < ((const view_list *)field)->count ? ((const view_list *)field)->views[index].name
                                                         : NULL;
    if (index >= (f->kind == FLAG_LAMP ? ((const lamp_list *)field)->count : 1))
        return NULL;
    switch (f->kind) {
    case FLAG_SWITCH:
        return *(const bool *)field ? "" : NULL;
    case FLAG_SIZED:
        write_numbers(text, field, 1);
        return ((const sized_switch *)field)->is_on ? text : NULL;
    case FLAG_SELECTOR:
        return write_selector(text, field);
    case FLAG_CHOICE:
    case FLAG_AXIS: {
        uint32_t value = f->kind == FLAG_AXIS ? ((const axis_values *)field)->values[0] : counts[0];
        snprintf(text, LONGEST_VALUE, "%s", choice_name(f->choice, value).text);
        break;
    }
    case FLAG_COUNT:
        if (counts[0] >= f->least)
            snprintf(text, LONGEST_VALUE, "%u", counts[0]);
        break;
    case FLAG_SIZE:
        snprintf(text, LONGEST_VALUE, "%ux%u", counts[0], counts[1]);
        break;
    case FLAG_RANGE:
        if (counts[1])
            snprintf(text, LONGEST_VALUE, "%u-%u", counts[0], counts[0] + counts[1] - 1);
        break;
    case FLAG_RATE:
        write_rate(text, field);
        break;
    case FLAG_NUMBER:
    case FLAG_SHARE:
    case FLAG_ANGLE:
    case FLAG_SUN:
    case FLAG_PLACE:
    case FLAG_POINT:
        write_numbers(text, field, flag_number_count(f));
        break;
    case FLAG_BACKDROP:
        write_backdrop(text, field);
        break;
    case FLAG_SHOWN:
        write_shown(text, field);
        break;
    case FLAG_LAMP:
        write_lamp(text, &((const lamp_list *)field)->lamps[index]);
        break;
    default:
        return *(const char *const *)field;
    }
    return *text ? text : NULL;
}

static void recite_flag(FILE *stream, const flag *f, const options *o) {
    char text[LONGEST_VALUE];
    const char *value;
    for (uint32_t i = 0; (value = recite_value(f, o, i, text)); i++) {
        if (f->preset && strcmp(value, f->preset) == 0)
            continue;
        fprintf(stream, " --%s", f->name);
        if (f->kind == FLAG_SWITCH || (f->kind == FLAG_SIZED && !*value))
            continue;
        fputc(strncmp(value, "--", 2) == 0 ? '=' : ' ', stream);
        terminal_print_quoted(stream, value);
    }
}

char *recite_render_command(const options *o) {
    char *line = NULL;
    size_t size;
    FILE *stream = open_memstream(&line, &size);
    if (!stream)
        return NULL;
    fputs("gnomon render", stream);
    for (uint32_t i = 0; i < o->scenes.count; i++) {
        fputs(o->scenes.words[i][0] == '-' ? " ./" : " ", stream);
        terminal_print_quoted(stream, o->scenes.words[i]);
    }
    for (const flag *f = flags; f->name; f++)
        if (flag_applies(f, COMMAND_RENDER))
            recite_flag(stream, f, o);
    if (fclose(stream) == 0)
        return line;
    free(line);
    return NULL;
}
