// Each thread opens the file for itself, since OpenEXR's own threads are a pool that the whole process
// shares.
#include "sky/files/formats.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfXdr.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

int64_t width_of(const Imath::Box2i &box) {
    return int64_t{box.max.x} - box.min.x + 1;
}

int64_t height_of(const Imath::Box2i &box) {
    return int64_t{box.max.y} - box.min.y + 1;
}

bool has_channel(const Imf::ChannelList &channels, const std::string &name) {
    return channels.findChannel(name) != nullptr;
}

using channel_names = std::array<std::string, 3>;

// Takes the plain channels, or else those of the first layer that has colour, or else the first for grey.
channel_names choose_channels(const Imf::ChannelList &channels) {
    std::set<std::string> layers;
    channels.layers(layers);
    layers.insert("");
    for (const std::string &layer : layers) {
        std::string prefix = layer.empty() ? "" : layer + ".";
        channel_names names = {prefix + "R", prefix + "G", prefix + "B"};
        if (has_channel(channels, names[0]) && has_channel(channels, names[1]) &&
            has_channel(channels, names[2]))
            return names;
    }
    std::string grey = has_channel(channels, "Y") ? "Y" : "";
    for (auto channel = channels.begin(); grey.empty() && channel != channels.end(); ++channel)
        grey = std::string(channel.name()) == "A" ? "" : channel.name();
    if (grey.empty())
        throw std::runtime_error("it has no channel of colour or grey");
    return {grey, grey, grey};
}

// The display window is the whole sphere, and is black where the data window leaves it out.
class cursor {
  public:
    explicit cursor(const char *path) : file(path, 0), window(file.header().dataWindow()) {
        const Imf::Header &header = file.header();
        if (Imf::hasChromaticities(header))
            to_rec709 = Imf::RGBtoXYZ(Imf::chromaticities(header), 1) * Imf::XYZtoRGB({}, 1);
        row.resize(size_t(width_of(window)));
        if (has_channel(header.channels(), "RY"))
            open_as_chroma(path);
        else
            open_as_floats();
    }

    void read(uint32_t number, float *colors) {
        const Imath::Box2i shown = file.header().displayWindow();
        int y = shown.min.y + int(number);
        std::fill_n(colors, 3 * width_of(shown), 0.0f);
        if (y < window.min.y || y > window.max.y)
            return;
        read_data(y);
        bool converts = !to_rec709.equalWithAbsError({}, 1e-3f);
        for (int x = std::max(shown.min.x, window.min.x); x <= std::min(shown.max.x, window.max.x); x++) {
            Imath::V3f color = row[size_t(x - window.min.x)];
            color = is_grey ? Imath::V3f(color.x) : (converts ? color * to_rec709 : color);
            std::copy_n(color.getValue(), 3, colors + 3 * ptrdiff_t{x - shown.min.x});
        }
    }

  private:
    // With no stride between them, all rows land in the same memory.
    void open_as_floats() {
        channel_names names = choose_channels(file.header().channels());
        is_grey = names[0] == names[1];
        Imf::FrameBuffer buffer;
        for (int i = 0; i < (is_grey ? 1 : 3); i++)
            buffer.insert(names[size_t(i)],
                          Imf::Slice(Imf::FLOAT, origin_of(&row[0][i], sizeof row[0]), sizeof row[0], 0));
        file.setFrameBuffer(buffer);
    }

    // Only this reader rebuilds colour from luminance and chroma. It gives half floats, as such files hold.
    void open_as_chroma(const char *path) {
        halves.resize(row.size());
        chroma_file = std::make_unique<Imf::RgbaInputFile>(path, 0);
        chroma_file->setFrameBuffer(reinterpret_cast<Imf::Rgba *>(origin_of(halves.data(), sizeof halves[0])),
                                    1, 0);
    }

    // OpenEXR wants the address of column 0, which may lie outside the row.
    char *origin_of(void *first, size_t stride) const {
        return Imf::Slice::Make(Imf::FLOAT, first, Imath::V2i(window.min.x, 0), 1, 1, stride).base;
    }

    void read_data(int y) {
        if (!chroma_file) {
            file.readPixels(y);
            return;
        }
        chroma_file->readPixels(y);
        for (size_t x = 0; x < row.size(); x++)
            row[x] = {halves[x].r, halves[x].g, halves[x].b};
    }

    Imf::InputFile file;
    Imath::Box2i window;
    Imath::M44f to_rec709;
    bool is_grey = false;
    std::vector<Imath::V3f> row;
    std::unique_ptr<Imf::RgbaInputFile> chroma_file;
    std::vector<Imf::Rgba> halves;
};

bool fail_with(const std::exception &error, failure *why) {
    return FAIL(why, "cannot be read as an .exr: %s", error.what());
}

bool read_row(const sky_source *source, void **own, uint32_t row, float *colors, failure *why) try {
    if (*own == nullptr)
        *own = new cursor(static_cast<const char *>(source->data));
    static_cast<cursor *>(*own)->read(row, colors);
    return true;
} catch (const std::exception &error) {
    return fail_with(error, why);
}

void close_cursor(void *own) {
    delete static_cast<cursor *>(own);
}

// Opening the file whole would allocate for whatever size it claims.
Imf::Header read_header(const char *path) {
    Imf::StdIFStream stream(path);
    int magic = 0, version = 0;
    Imf::Xdr::read<Imf::StreamIO>(stream, magic);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    Imf::Header header;
    header.readFrom(stream, version);
    return header;
}

} // namespace

bool sky_open_exr(const char *path, sky_source *source, failure *why) try {
    Imf::Header header = read_header(path);
    const Imath::Box2i &shown = header.displayWindow(), &held = header.dataWindow();
    if (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE)
        return FAIL(why, "is a cube map, but a sky must be equirectangular");
    if (!sky_check_size(width_of(shown), height_of(shown), why) ||
        !sky_check_size(width_of(held), height_of(held), why))
        return false;
    if (header.hasTileDescription() &&
        !sky_check_size(header.tileDescription().xSize, header.tileDescription().ySize, why))
        return FAIL(why, "has a tile that %s", why->message);
    *source = {uint32_t(width_of(shown)), uint32_t(height_of(shown)), path, read_row, close_cursor, nullptr};
    return true;
} catch (const std::exception &error) {
    return fail_with(error, why);
}
