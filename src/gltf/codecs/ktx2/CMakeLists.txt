pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

add_library(gnomon_ktx2 STATIC astc.c codebooks.c etc1s.c header.c huffman.c ktx2.c uastc.c)
target_link_libraries(gnomon_ktx2 PRIVATE PkgConfig::ZSTD m)
