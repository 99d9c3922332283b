// Embeds the font files that CMake found.
#define EMBED(name, path)                   \
    __asm__(".pushsection .rodata\n"        \
            ".balign 4\n"                   \
            ".globl " name "\n"             \
            ".hidden " name "\n" name ":\n" \
            ".incbin \"" path "\"\n"        \
            ".popsection")

EMBED("regular_font", REGULAR_FONT);
EMBED("bold_font", BOLD_FONT);
