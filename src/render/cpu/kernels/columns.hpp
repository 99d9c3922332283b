// An array of structs that is stored by columns of 32 bits, so that a compiler can run a formula on several
// elements at once. A loop over a run of RUN elements must have no call that is not inlined.
#pragma once

#include "shading/glsl.hpp"

#include <utility>

// GCC would otherwise unroll a short loop before it tries to vectorise it.
#define VECTOR_LOOP _Pragma("GCC ivdep") _Pragma("GCC unroll 1")

namespace glsl {

constexpr uint RUN = 16; // No packet of Embree's is wider.

template <typename T, uint SIZE> class columns {
  public:
    FORMULA T operator[](std::size_t index) const {
        return gather(index, std::make_index_sequence<WORDS>());
    }

    FORMULA void set(std::size_t index, T value) {
        scatter(index, value, std::make_index_sequence<WORDS>());
    }

  private:
    static constexpr std::size_t WORDS = sizeof(T) / sizeof(float);

    template <std::size_t... WORD>
    FORMULA T gather(std::size_t index, std::index_sequence<WORD...> /*all*/) const {
        T value;
        (set_word(reinterpret_cast<char *>(&value) + 4 * WORD, words[WORD][index]), ...);
        return value;
    }

    template <std::size_t... WORD>
    FORMULA void scatter(std::size_t index, const T &value, std::index_sequence<WORD...> /*all*/) {
        ((words[WORD][index] = word_of(reinterpret_cast<const char *>(&value) + 4 * WORD)), ...);
    }

    FORMULA static float word_of(const char *bytes) {
        float word;
        std::memcpy(&word, bytes, sizeof word);
        return word;
    }

    FORMULA static void set_word(char *bytes, float word) {
        std::memcpy(bytes, &word, sizeof word);
    }

    // The padding keeps the columns from sharing a set of the cache.
    std::array<std::array<float, SIZE + RUN>, WORDS> words;
};

} // namespace glsl
