pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(SPNG REQUIRED IMPORTED_TARGET spng)

# The Python package parses its keywords with this part, which prints nothing and leaves the process alone.
add_library(gnomon_flags STATIC flags/colors.c flags/flags.c flags/options.c flags/recite.c flags/sequence.c
    flags/values.c poses/camera_file.c poses/lenses.c poses/read_transforms.c poses/rigid.c poses/transforms.c
    poses/write_transforms.c)
target_link_libraries(gnomon_flags PUBLIC gnomon_host gnomon_atomic_file PkgConfig::JANSSON)

# It shares a study's period, site and columns too.
add_library(gnomon_study_plan STATIC study/columns.c study/doubts.c study/period.c study/run.c study/site.c)
target_link_libraries(gnomon_study_plan PUBLIC gnomon_flags)

add_library(gnomon_cli STATIC
    commands/bench.c commands/devices.c commands/info.c commands/render.c commands/study.c commands/sun.c
    commands/view.c
    files/batch.c files/depth_range.c files/film.c files/folders.c files/formats.c files/inputs.c files/kept.c
    files/labels.c files/mp4.c files/naming.c files/pattern.c files/pose_file.c files/stamps.c files/takes.c
    flags/help.c
    job/device_pool.c job/job_report.c job/journal.c job/load.c job/schedule.c
    reports/ids.c reports/json.c reports/outline.c reports/progress.c reports/results.c reports/results_table.c
    study/figures.c study/idle_flags.c study/job.c study/outputs.c
    study/part_files.c study/report_json.c study/report_text.c study/summary.c study/table.c)
target_compile_definitions(gnomon_cli PUBLIC GNOMON_VERSION="${PROJECT_VERSION}")
target_link_libraries(gnomon_cli PUBLIC gnomon_flags gnomon_study_plan gnomon_atomic_file PkgConfig::JANSSON
    PRIVATE gnomon_digits gnomon_viewer_launch PkgConfig::SPNG)

enable_language(CXX)
add_library(gnomon_digits STATIC study/digits.cpp)
set_target_properties(gnomon_digits PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_link_libraries(gnomon_digits PRIVATE gnomon_base ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})

add_subdirectory(study/figure)
target_link_libraries(gnomon_cli PUBLIC gnomon_figure)

# The target named gnomon is the library.
add_executable(gnomon_command main.c)
set_target_properties(gnomon_command PROPERTIES OUTPUT_NAME gnomon)
target_link_libraries(gnomon_command PRIVATE gnomon_cli)
