// thumbnail MODEL OUT.png: draws a glTF file, framed and lit, with gnomon/render.h alone.
#include <gnomon/render.h>

#include <stdio.h>

#define SIDE 256

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: thumbnail MODEL OUT.png\n");
        return 2;
    }
    gnr_load_desc load = gnr_default_load();
    load.path = argv[1];
    gnr_stage_desc stage = gnr_default_stage();
    stage.aspect = 1;
    gnr_renderer_desc picture = gnr_default_renderer();
    picture.width = picture.height = SIDE;

    static unsigned char pixels[SIDE * SIDE * 4];
    char error[GNR_ERROR_SIZE];
    gnr_scene *scene = gnr_load_scene(&load, error);
    gnr_device *device = scene && gnr_stage_scene(scene, &stage, error) ? gnr_open_device(NULL, error) : NULL;
    gnr_renderer *renderer = device ? gnr_create_renderer(device, scene, &picture, error) : NULL;
    bool ok = renderer && gnr_draw(renderer, NULL, NULL, error) &&
              gnr_read(renderer, GNR_OUTPUT_PICTURE, GNR_FORMAT_SRGB8, pixels, sizeof pixels, error) &&
              gnr_write_image(argv[2], SIDE, SIDE, GNR_FORMAT_SRGB8, pixels, error);
    if (!ok)
        fprintf(stderr, "thumbnail: %s\n", error);

    gnr_destroy_renderer(renderer);
    gnr_close_device(device);
    gnr_destroy_scene(scene);
    return ok ? 0 : 1;
}
