#include "cli/flags/help.h"

#include "cli/flags/flags.h"

#include <string.h>

#define WIDTH 80
#define FLAG_COLUMN 27
#define NAME_COLUMN 18

static const char scene_note[] = "SCENE is a .gltf or .glb file, or one of the reference scenes:";
static const char axis_note[] =
    "In bench, a flag marked * takes a list such as on,off, and every combination is timed.";

typedef struct flag_text {
    char usage[64], help[512];
} flag_text;

static flag_text describe(const flag *f, bool mark_axes) {
    flag_text text;
    snprintf(text.usage, sizeof text.usage, "%s--%s%s%s%s",
             f->letter ? (char[]){'-', f->letter, ',', ' ', 0} : "", f->name, flag_value_text(f) ? " " : "",
             flag_value_text(f) ? flag_value_text(f) : "", mark_axes && f->kind == FLAG_AXIS ? " *" : "");
    if (f->preset)
        snprintf(text.help, sizeof text.help, "%s (default: %s)", f->help, f->preset);
    else
        snprintf(text.help, sizeof text.help, "%s", f->help);
    return text;
}

// A term, and its text wrapped in a column beside it.
static void print_entry(FILE *stream, const char *term, int indent, const char *text) {
    int column = *term ? fprintf(stream, "  %s", term) : 0;
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " ");
        if (first ? column >= indent && *term : column + 1 + length > WIDTH) {
            fputc('\n', stream);
            column = 0;
        }
        column += fprintf(stream, "%*s%.*s", column <= indent ? indent - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', stream);
}

static void print_overview(FILE *stream) {
    fputs("\nCommands:\n", stream);
    for (int c = COMMAND_RENDER; c < COMMAND_COUNT; c++)
        print_entry(stream, command_texts[c].name, NAME_COLUMN, command_texts[c].summary);
    fprintf(stream, "\n%s\n", scene_note);
    const char *name, *summary;
    for (uint32_t i = 0; gnr_get_reference_scene(i, &name, &summary); i++)
        print_entry(stream, name, NAME_COLUMN, summary);
}

// Whether no other command takes a flag under the heading.
static bool is_own_heading(const char *heading, command c) {
    for (const flag *f = flags; f->name; f++)
        if (strcmp(f->heading, heading) == 0 && f->commands != 1u << c)
            return false;
    return true;
}

static void print_flags(FILE *stream, command c, bool are_own) {
    const char *heading = "";
    for (const flag *f = flags; f->name; f++) {
        if (!flag_applies(f, c) || is_own_heading(f->heading, c) != are_own)
            continue;
        if (strcmp(heading, f->heading) != 0)
            fprintf(stream, "\n%s:\n", heading = f->heading);
        flag_text entry = describe(f, c == COMMAND_BENCH);
        print_entry(stream, entry.usage, c == COMMAND_NONE ? NAME_COLUMN : FLAG_COLUMN, entry.help);
    }
}

void help_print(FILE *stream, command c) {
    const command_text *text = &command_texts[c];
    fprintf(stream, "%s.\n\nUsage: gnomon%s%s%s%s [FLAGS]\n", text->summary, *text->name ? " " : "",
            text->name, *text->operands ? " " : "", text->operands);
    if (c == COMMAND_NONE)
        print_overview(stream);
    print_flags(stream, c, true);
    print_flags(stream, c, false);
    if (c == COMMAND_BENCH) {
        fputc('\n', stream);
        print_entry(stream, "", 0, axis_note);
    }
    for (int i = 0; text->examples[i][0]; i++)
        fprintf(stream, "%s  # %s\n  gnomon %s\n", i ? "" : "\nExamples:\n", text->examples[i][0],
                text->examples[i][1]);
}

// A bare hyphen would be set as a dash, which cannot be pasted into a shell.
static void print_roff(FILE *stream, const char *before, const char *text) {
    fputs(before, stream);
    for (; *text; text++)
        fputs(*text == '-' ? "\\-" : (char[]){*text, 0}, stream);
}

static void print_manual_flags(FILE *stream) {
    fprintf(stream, "\n.SH OPTIONS\n%s", axis_note);
    for (const flag *f = flags; f->name; f++) {
        if (f == flags || strcmp(f->heading, f[-1].heading) != 0)
            print_roff(stream, "\n.SS ", f->heading);
        flag_text entry = describe(f, true);
        print_roff(stream, "\n.TP\n\\fB", entry.usage);
        const char *before = "\\fR  (";
        for (int c = COMMAND_RENDER; c < COMMAND_COUNT && !flag_applies(f, COMMAND_NONE); c++) {
            if (flag_applies(f, (command)c)) {
                print_roff(stream, before, command_texts[c].name);
                before = ", ";
            }
        }
        print_roff(stream, *before == ',' ? ")\n" : "\\fR\n", entry.help);
    }
}

void help_print_manual(FILE *stream) {
    print_roff(stream, ".TH GNOMON 1 \"\" \"gnomon " GNOMON_VERSION "\"\n.SH NAME\ngnomon \\- ",
               command_texts[COMMAND_NONE].summary);
    fputs("\n.SH SYNOPSIS", stream);
    for (const command_text *c = command_texts + COMMAND_RENDER; c < command_texts + COMMAND_COUNT; c++)
        fprintf(stream, "\n.TP\n\\fBgnomon %s\\fR %s\n%s", c->name, c->operands, c->summary);
    fprintf(stream, "\n.SH SCENES\n%s", scene_note);
    const char *name, *summary;
    for (uint32_t i = 0; gnr_get_reference_scene(i, &name, &summary); i++) {
        print_roff(stream, "\n.TP\n.B ", name);
        print_roff(stream, "\n", summary);
    }
    print_manual_flags(stream);
    fputs("\n.SH EXIT STATUS\n0 for success, 1 for a failure and 2 for wrong usage. A failure leaves no "
          "partial "
          "file, and does not harm one that was there.\n.SH EXAMPLES",
          stream);
    for (const command_text *c = command_texts + COMMAND_RENDER; c < command_texts + COMMAND_COUNT; c++) {
        for (int i = 0; c->examples[i][0]; i++) {
            print_roff(stream, "\n.TP\n", c->examples[i][0]);
            print_roff(stream, ":\n.B gnomon ", c->examples[i][1]);
        }
    }
    fputc('\n', stream);
}

static void print_value_completion(FILE *stream, const flag *f) {
    fprintf(stream, "    --%s", f->name);
    if (f->letter)
        fprintf(stream, "|-%c", f->letter);
    if (f->kind == FLAG_SHOWN)
        fputs(")\n        words='" OUTPUT_WORDS "'\n"
              "        [[ ${word##*,} == *.* ]] && words='" FILE_WORDS "'\n"
              "        typed=${word%\"${word##*[,.]}\"} ;;\n",
              stream);
    else if (f->choice)
        fprintf(stream, ") words='%s' ;;\n", f->choice->words);
    else if (f->kind == FLAG_BACKDROP)
        fputs(") words='sky|transparent|white|black' ;;\n", stream);
    else if (f->kind == FLAG_VIEWS)
        fputs(") words='" SIDE_WORDS "' ;;\n", stream);
    else if (f->offset == offsetof(options, device))
        fputs(") words='cpu' ;;\n", stream);
    else if (f->kind == FLAG_FILE || f->kind == FLAG_FILES || f->kind == FLAG_FOLDER)
        fprintf(stream, ") paths=(-%c) ;;\n", f->kind == FLAG_FOLDER ? 'd' : 'f');
    else
        fputs(") ;;\n", stream);
}

static void print_word_completion(FILE *stream, command c) {
    fprintf(stream, "        %s) words='", c == COMMAND_NONE ? "*" : command_texts[c].name);
    for (const flag *f = flags; f->name; f++)
        if (flag_applies(f, c))
            fprintf(stream, "--%s|", f->name);
    for (int other = COMMAND_RENDER; c == COMMAND_NONE && other < COMMAND_COUNT; other++)
        fprintf(stream, "%s|", command_texts[other].name);
    const char *name, *summary;
    bool takes_scenes = strstr(command_texts[c].operands, "SCENE") != NULL;
    for (uint32_t i = 0; takes_scenes && gnr_get_reference_scene(i, &name, &summary); i++)
        fprintf(stream, "%s|", name);
    fprintf(stream, "'%s ;;\n", takes_scenes ? " paths=(-o plusdirs -f -X '!*.[gG][lL][bBtT]*')" : "");
}

// Two commands may each have a flag of one name.
static bool is_first_of_its_name(const flag *f) {
    const flag *first = flags;
    while (strcmp(first->name, f->name) != 0)
        first++;
    return first == f;
}

void help_print_completion(FILE *stream) {
    fputs("# Completion of gnomon's commands and flags for bash.\n"
          "_gnomon() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words='' paths=()\n"
          "    local typed=''\n"
          "    [[ $word == = ]] && word=''\n"
          "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    case $before in\n",
          stream);
    for (const flag *f = flags; f->name; f++)
        if (is_first_of_its_name(f) && f->kind != FLAG_SWITCH && f->kind != FLAG_SIZED)
            print_value_completion(stream, f);
    fputs("    *)\n        case ${COMP_WORDS[COMP_CWORD > 1]} in\n", stream);
    for (int c = COMMAND_COUNT - 1; c >= COMMAND_NONE; c--)
        print_word_completion(stream, (command)c);
    fputs("        esac ;;\n"
          "    esac\n"
          "    mapfile -t COMPREPLY < <(\n"
          "        compgen -P \"$typed\" -W \"${words//|/ }\" -- \"${word#\"$typed\"}\"\n"
          "        ((${#paths[@]})) && compgen \"${paths[@]}\" -- \"$word\"\n"
          "    )\n"
          "}\n"
          "complete -o filenames -F _gnomon gnomon\n",
          stream);
}
