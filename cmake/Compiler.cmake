# The language, warnings and sanitizers that every target of the project shares.
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include_directories(${PROJECT_SOURCE_DIR}/src)

if(MSVC)
    add_compile_options(/W4)
else()
    add_compile_definitions(_XOPEN_SOURCE=700)
    # Without contraction, a scene and its trees are the same on every processor.
    add_compile_options(-Wall -Wextra -Wconversion -ffp-contract=off -fno-math-errno)
    if(MINGW)
        # Its isfinite() narrows a double in a branch that is never taken.
        add_compile_options(-Wno-float-conversion)
    endif()
    if(GNOMON_WERROR)
        add_compile_options(-Werror)
    endif()
    if(GNOMON_SANITIZE)
        add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
        add_link_options(-fsanitize=address,undefined)
    endif()
endif()
