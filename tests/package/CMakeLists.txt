# For ./run, which CTest leaves alone as it builds whole projects.
add_executable(judge_example judge.c)
add_executable(judge_streaming judge_streaming.c)
set_target_properties(judge_example judge_streaming PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(judge_example PRIVATE example_engine)
target_link_libraries(judge_streaming PRIVATE example_valley)
