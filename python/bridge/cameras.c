#include "cameras.h"

#include "cli/poses/rigid.h"
#include "cli/poses/transforms.h"

#include <stdlib.h>
#include <string.h>

struct gnp_cameras {
    transforms file;
};

bool gnp_place_camera(gnr_camera *camera, const double *rows, char *error) {
    if (!rigid_place(camera, rows, "pose", (failure *)error))
        return false;
    gnr_camera checked = *camera;
    return gnr_calibrate_camera(&checked, 1, 1, error);
}

bool gnp_calibrate_cameras(gnr_camera *cameras, uint32_t count, uint32_t width, uint32_t height,
                           char *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (!gnr_calibrate_camera(&cameras[i], width, height, error))
            return false;
        rigid_straighten(&cameras[i]);
    }
    return true;
}

gnp_cameras *gnp_read_cameras(const char *path, uint32_t width, uint32_t height, bool has_z_up,
                              uint32_t *count, char *error) {
    failure *why = (failure *)error;
    gnp_cameras *read = calloc(1, sizeof *read);
    if (!(read || FAIL(why, "out of memory")) ||
        !transforms_read(&read->file, path, (fallback_size){.size = {width, height}}, why)) {
        gnp_destroy_cameras(read);
        return NULL;
    }
    *count = read->file.count;
    for (uint32_t i = 0; has_z_up && i < *count; i++)
        rigid_turn_z_up(&read->file.cameras[i]);
    return read;
}

void gnp_copy_cameras(const gnp_cameras *read, gnr_camera *cameras) {
    memcpy(cameras, read->file.cameras, read->file.count * sizeof *cameras);
}

void gnp_destroy_cameras(gnp_cameras *read) {
    if (read)
        transforms_free(&read->file);
    free(read);
}

typedef struct picture_names {
    const char *path;
    const char *const *pictures;
} picture_names;

static bool name_picture(void *user, uint32_t index, json_t *frame, json_t *own, failure *why) {
    (void)own;
    const picture_names *names = user;
    return transforms_name_picture(frame, names->path, names->pictures[index], why);
}

bool gnp_write_cameras(const char *path, gnr_camera *cameras, uint32_t count, const char *const *pictures,
                       char *error) {
    transforms_extras extras = {.name_files = pictures ? name_picture : NULL,
                                .user = &(picture_names){path, pictures}};
    return transforms_write(&(transforms){.count = count, .cameras = cameras}, path, extras,
                            (failure *)error);
}
