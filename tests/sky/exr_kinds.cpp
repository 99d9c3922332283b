#include "sky/exr_kinds.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledOutputFile.h>

#include <sstream>
#include <vector>

static_assert(EXR_COMPRESSIONS <= Imf::NUM_COMPRESSION_METHODS);

namespace {

Imf::Header header_of(exr_kind kind, int width, int height) {
    Imath::V2i corner(kind.corner, kind.corner), last = corner + Imath::V2i(width - 1, height - 1);
    Imf::Header header({corner, last + Imath::V2i(0, kind.hidden)}, {corner, last});
    header.compression() = Imf::Compression(kind.compression);
    header.lineOrder() = kind.is_bottom_up ? Imf::DECREASING_Y : Imf::INCREASING_Y;
    if (kind.is_cube)
        Imf::addEnvmap(header, Imf::ENVMAP_CUBE);
    if (kind.is_xyz)
        Imf::addChromaticities(header, {{1, 0}, {0, 1}, {0, 0}, {1.0f / 3, 1.0f / 3}});
    return header;
}

// These are sRGB's own figures.
Imath::V3f to_xyz(Imath::V3f c) {
    return {c.dot({0.4124f, 0.3576f, 0.1805f}), c.dot({0.2126f, 0.7152f, 0.0722f}),
            c.dot({0.0193f, 0.1192f, 0.9505f})};
}

} // namespace

void write_exr_kind(const char *path, exr_kind kind, const float *colors, int width, int height) {
    Imf::Header header = header_of(kind, width, height);
    std::vector<Imath::V4f> floats;
    std::vector<Imf::Rgba> halves;
    for (const float *c = colors; c < colors + 3 * ptrdiff_t{width} * height; c += 3) {
        Imath::V3f color = kind.is_xyz ? to_xyz({c[0], c[1], c[2]}) : Imath::V3f(c[0], c[1], c[2]);
        floats.emplace_back(color);
        halves.emplace_back(color.x, color.y, color.z);
    }
    if (kind.is_chroma) {
        Imf::RgbaOutputFile file(path, header, Imf::WRITE_YC);
        file.setFrameBuffer(halves.data(), 1, size_t(width));
        file.writePixels(height);
        return;
    }
    Imf::FrameBuffer buffer;
    Imf::PixelType type = kind.is_half ? Imf::HALF : Imf::FLOAT;
    size_t size = kind.is_half ? 2 : 4;
    const char *first = kind.is_half ? reinterpret_cast<const char *>(halves.data())
                                     : reinterpret_cast<const char *>(floats.data());
    std::istringstream names(kind.channels);
    for (std::string name; names >> name; first += size) {
        header.channels().insert(name, Imf::Channel(type));
        buffer.insert(name, Imf::Slice::Make(type, first, header.dataWindow(), 4 * size));
    }
    if (kind.is_tiled) {
        header.setTileDescription({16, 16});
        Imf::TiledOutputFile file(path, header);
        file.setFrameBuffer(buffer);
        file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
    } else {
        Imf::OutputFile file(path, header);
        file.setFrameBuffer(buffer);
        file.writePixels(height);
    }
}
