enable_language(CXX)
find_package(glm CONFIG REQUIRED)

# The formulas that C calls. The CPU device compiles all of them into its own kernels.
add_library(gnomon_shading STATIC sky_calls.cpp)
set_target_properties(gnomon_shading PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden)
target_compile_options(gnomon_shading PRIVATE -fno-exceptions -fno-rtti)
target_link_libraries(gnomon_shading PRIVATE glm::glm)
gnomon_translate_glsl(gnomon_shading gpu/math.glsl shading/outputs.h shading/records.h
    shading/sky.glsl shading/sky_map.glsl)
