# The legend's font is built into the command, which then needs none where it runs.
set(font_folders /usr/share/fonts /usr/local/share/fonts)
set(noto_folders truetype/noto noto google-noto)
find_file(GNOMON_REGULAR_FONT NotoSans-Regular.ttf PATHS ${font_folders} PATH_SUFFIXES ${noto_folders} REQUIRED)
find_file(GNOMON_BOLD_FONT NotoSans-Bold.ttf PATHS ${font_folders} PATH_SUFFIXES ${noto_folders} REQUIRED)
find_path(Stb_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)

add_library(gnomon_figure STATIC ../figure.c fonts.c legend.c outlines.c page.c picture.c stb.c text.c ticks.c)
target_link_libraries(gnomon_figure PUBLIC gnomon_host)
target_include_directories(gnomon_figure SYSTEM PRIVATE ${Stb_INCLUDE_DIR})
set_source_files_properties(fonts.c PROPERTIES
    COMPILE_DEFINITIONS "REGULAR_FONT=\"${GNOMON_REGULAR_FONT}\";BOLD_FONT=\"${GNOMON_BOLD_FONT}\""
    OBJECT_DEPENDS "${GNOMON_REGULAR_FONT};${GNOMON_BOLD_FONT}")
