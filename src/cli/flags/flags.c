#include "cli/flags/flags.h"

const command_text command_texts[COMMAND_COUNT] = {
    [COMMAND_NONE] = {"",
                      "COMMAND",
                      "Render glTF scenes with ray-traced shadows from every light",
                      {{"Draw a model, framed and lit, into model.png", "render model.glb"},
                       {"Walk through it", "view model.glb"},
                       {"Draw a reference scene", "render town -o town.jpg"},
                       {"List a command's flags", "render --help"}}},
    [COMMAND_RENDER] =
        {"render",
         "SCENE...",
         "Draw pictures, sequences or a film",
         {{"Draw a model, framed and lit, into model.png", "render model.glb"},
          {"Put the sun low in the west", "render house.glb --sun 270,15 -o evening.jpg"},
          {"Draw a plan of the shadows at three times of one day",
           "render house.glb --place 51.5,-0.1 --at 2026-03-21T09:00Z,12:00,15:00 --view top --ortho"},
          {"Light a model by two lamps", "render model.glb --lamp 2,3,2,100 --lamp -2,2,1,30"},
          {"Cut it out, with a soft shadow", "render model.glb --sun-angle 5 --background transparent"},
          {"Film one turn around it", "render model.glb --turntable 120 -o turn.mp4"},
          {"Write walk_0000.png to walk_0047.png", "render model.glb --frames 0-47 --fps 24 -o walk.png"},
          {"Write a picture, its depth and its objects' ids",
           "render model.glb --show picture,depth.npy,ids.png16"},
          {"Fill a folder with catalogue pictures",
           "render *.glb --studio --background white --size 512x512 -o sheet/"}}},
    [COMMAND_VIEW] = {"view",
                      "SCENE",
                      "Walk through a scene in a window, which lists its keys",
                      {{"Look at a model", "view model.glb"},
                       {"Walk through the town under a soft sun", "view town --sun-angle 2"}}},
    [COMMAND_STUDY] =
        {"study",
         "SCENE",
         "Measure hours of sun, sky view and irradiation on points or surfaces",
         {{"Draw a plan of the sun that a garden gets on one day",
           "study house.glb --measure sun-hours --place 51.5,-0.1 --from 2026-03-21 --grid 0.25 "
           "--on Garden -o garden.png"},
          {"Sum a year of light on the roofs",
           "study house.glb --measure irradiation --weather site.epw --grid 0.5 --on 'Roof*' -o "
           "roofs.csv"},
          {"Find the windows that keep 0.8 of their sky",
           "study new.glb --against old.glb --context street.glb --measure vsc --points "
           "windows.pts --up z --threshold vsc_ratio=0.8 -o windows.csv"}}},
    [COMMAND_SUN] = {"sun",
                     "",
                     "Say where the sun is at a place and a time, and when it rises and sets",
                     {{"Find it from Paris", "sun --place 48.86,2.35 --at 2026-06-21T14:30+02:00"},
                      {"List a day's hours in Sydney",
                       "sun --place -33.87,151.21 --zone Australia/Sydney --at 2026-12-21T06:00/20:00"}}},
    [COMMAND_BENCH] = {"bench",
                       "SCENE...",
                       "Time frames, pass by pass",
                       {{"Compare four variants in one run", "bench town --shadows on,off --samples 1,4"},
                        {"Set cascades beside rays", "bench town --shadows on,cascades"},
                        {"Save a run", "bench town shadows --json > before.json"},
                        {"Compare with it", "bench town shadows --compare before.json"}}},
    [COMMAND_INFO] =
        {"info",
         "SCENE",
         "Describe a scene: counts, bounds, cameras, lights, animations, variants, names, ids and extensions",
         {{"Check a file, for a script", "info model.glb --strict --json"}}},
    [COMMAND_DEVICES] = {"devices", "", "List the devices and what each can do", {{NULL}}},
    [COMMAND_MANUAL] = {"manual", "", "Print the man page", {{"Read it", "manual | man -l -"}}},
    [COMMAND_COMPLETION] = {"completion", "", "Print the completion script for bash", {{NULL}}},
};

#define RENDER (1u << COMMAND_RENDER)
#define VIEW (1u << COMMAND_VIEW)
#define STUDY (1u << COMMAND_STUDY)
#define SUN (1u << COMMAND_SUN)
#define BENCH (1u << COMMAND_BENCH)
#define INFO (1u << COMMAND_INFO)
#define DEVICES (1u << COMMAND_DEVICES)
#define DRAWING (RENDER | VIEW | BENCH)
#define PICTURING (DRAWING | STUDY)
#define LOADING (PICTURING | INFO)
#define PLACED (PICTURING | SUN) // Those that find the sun by place and time.
#define ALL (~0u)

#define SKY_RAYS_HELP \
    "The quality of the sky's shadows, in rays for each surface; with 0 nothing blocks the sky"

#define OUTPUTS_HELP                                                                                         \
    "picture, depth, normals, camera-normals, albedo, ids (of objects), instance-ids, material-ids, shadow " \
    "(cast shadows alone), light (one light's visibility), sky (its open share), lights (their number) or "  \
    "cost (of the rays)"

#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)

#define INTO(takers, flag_kind, field) \
    .heading = HEADING, .commands = (takers), .kind = (flag_kind), .offset = offsetof(options, field)
#define WITHIN(lo, hi) .least = (lo), .most = (hi)

const flag flags[] = {
#define HEADING "Picture"
    {"output", "FILE", NULL,
     "A .png, .jpg, .webp, .exr, .npy or .mp4 file, or a folder (default: the scene's name with .png)",
     INTO(RENDER, FLAG_FILE, output), .letter = 'o'},
    {"size", "WxH", "1280x720", "Width and height in pixels", INTO(PICTURING, FLAG_SIZE, shot.size),
     WITHIN(1, GNR_MAX_SIZE)},
    {"samples", NULL, "4", "Samples a pixel; 16 and 64 give a still finer edges",
     INTO(PICTURING, FLAG_AXIS, axes[AXIS_SAMPLES]), .choice = &samples_choice},
    {"studio", NULL, NULL,
     "One look for every model: the studio sky, a centred model on a soft shadow, and none of the file's "
     "cameras or lights",
     INTO(DRAWING, FLAG_SWITCH, shot.studio)},
    {"exposure", "EV100", NULL, "One more is half as bright (default: from --key)",
     INTO(DRAWING, FLAG_NUMBER, shot.exposure), WITHIN(-WIDEST_EXPOSURE, WIDEST_EXPOSURE)},
    {"brighten", "STOPS", "0", "Step from the metered exposure; 1 is twice as bright, and -1 half",
     INTO(DRAWING, FLAG_NUMBER, shot.brighten), WITHIN(-GNR_MAX_BRIGHTEN, GNR_MAX_BRIGHTEN)},
    {"key", "LUX", NULL,
     "The light that shows as white, which sets exposure and sky (default: metered from the view)",
     INTO(DRAWING, FLAG_NUMBER, shot.key), WITHIN(GNR_MIN_KEY, GNR_MAX_KEY)},
    {"tonemap", NULL, "neutral", "Khronos PBR Neutral, or a clamp", INTO(DRAWING, FLAG_CHOICE, shot.tonemap),
     .choice = &tonemap_choice},
    {"background", "sky|transparent|COLOUR", "sky",
     "With transparent, white, black or a colour such as f4f1ea, the ground shows only its shadows",
     INTO(DRAWING, FLAG_BACKDROP, shot.background)},
    {"background", "transparent|COLOUR", "white",
     "Behind a figure and its legend: white, black or a colour such as f4f1ea",
     INTO(STUDY, FLAG_BACKDROP, shot.background)},
    {"show", "OUTPUT[.FORMAT],...", "picture",
     "What to write, each to its own file: " OUTPUTS_HELP
     ". A FORMAT replaces that of -o: png, jpg or webp to "
     "look at, exr or npy for the numbers, or png16 for those of depth and ids",
     INTO(RENDER, FLAG_SHOWN, shot.shown), .choice = &output_choice},
    {"show", "OUTPUT", "picture", "What to show: " OUTPUTS_HELP, INTO(VIEW, FLAG_SHOWN, shot.shown),
     .choice = &output_choice},
    {"show", "OUTPUT,...", "picture", "What each frame draws: " OUTPUTS_HELP,
     INTO(BENCH, FLAG_SHOWN, shot.shown), .choice = &output_choice},
    {"show-light", "LIGHT", NULL,
     "The light of --show light, by number or name (default: the first that shines)",
     INTO(DRAWING, FLAG_SELECTOR, shot.shown_light)},
    {"count-glass", NULL, NULL, "Let depth, ids and the other outputs stop at glass, and not look through it",
     INTO(DRAWING, FLAG_SWITCH, shot.counts_glass)},
    {"depth-scale", "N", "1000",
     "The steps of depth.png16 to the scene's unit, so that 1000 gives millimetres",
     INTO(RENDER, FLAG_NUMBER, depth_scale), WITHIN(1e-20, 1e20)},
#undef HEADING
#define HEADING "Camera"
    {"camera", "N|NAME|auto", NULL,
     "A camera of the scene, or one that frames the model (default: its first, or else auto)",
     INTO(DRAWING, FLAG_SELECTOR, shot.camera)},
    {"camera", "N|NAME", NULL,
     "A camera of the scene (default: a plan of level sensors, or else an oblique view)",
     INTO(STUDY, FLAG_SELECTOR, shot.camera)},
    {"view", "SIDE|AZ,EL", NULL,
     "Centre the model as seen from the front (+Z), back, left, right or top, or from a bearing as in --sun, "
     "where the front is 180,0; render takes a list",
     INTO(PICTURING, FLAG_VIEWS, shot.views)},
    {"margin", "SHARE", NULL,
     "Centre the model with this much room at each edge, as 0.1 or 10% (default: 0.04, or 0.1 in the studio)",
     INTO(PICTURING, FLAG_SHARE, shot.margin), WITHIN(0, GNR_MAX_MARGIN)},
    {"ortho", "[HEIGHT]", NULL,
     "An orthographic view, this high in the scene's units (default: it fits the model)",
     INTO(PICTURING, FLAG_SIZED, shot.ortho), WITHIN(1e-10, FARTHEST)},
    {"eye", "X,Y,Z", NULL, "Where the camera stands, in glTF coordinates with +Y up",
     INTO(PICTURING, FLAG_POINT, shot.eye), WITHIN(-FARTHEST, FARTHEST)},
    {"target", "X,Y,Z", NULL, "What it looks at (default: the model's centre)",
     INTO(PICTURING, FLAG_POINT, shot.target), WITHIN(-FARTHEST, FARTHEST)},
    {"fov", "DEG", NULL, "Vertical field of view (default: the camera's; 45 with --eye; else 30)",
     INTO(PICTURING, FLAG_ANGLE, shot.fov), WITHIN(0.001, 179)},
    {"views", "N", NULL,
     "Spread N cameras evenly over a sphere around the model, as the frames of a sequence",
     INTO(RENDER, FLAG_COUNT, shot.sphere_views), WITHIN(1, LONGEST_SEQUENCE)},
    {"cameras", "FILE", NULL, "Draw the views of a NeRF transforms.json, at its size unless --size is given",
     INTO(RENDER, FLAG_FILE, cameras)},
    {"up", NULL, "y", "The axis that is up in --cameras", INTO(RENDER, FLAG_CHOICE, has_z_up_cameras),
     .choice = &up_choice},
    {"poses", "FILE|FOLDER/", NULL,
     "Write the cameras and their files' names as a transforms.json, or one for each scene in a folder",
     INTO(RENDER, FLAG_FILE, poses)},
#undef HEADING
#define HEADING "Light and shadow"
    {"sun", "AZ,EL", NULL,
     "A sun of 100,000 lux in place of the scene's: degrees clockwise from north (-Z; east is +X), and above "
     "the horizon",
     INTO(DRAWING, FLAG_SUN, shot.sun)},
    {"turn-sun", "AZ,EL", NULL, "Turn the scene's own sun, keeping its strength and colour",
     INTO(DRAWING, FLAG_SUN, shot.turn_sun)},
    {"lamp", "X,Y,Z,CANDELA[,RANGE][,COLOUR]", NULL,
     "Add a point light, white or of a colour such as ffd0a0 or 2700K; may be repeated",
     INTO(DRAWING, FLAG_LAMP, shot.lamps), WITHIN(-FARTHEST, FARTHEST)},
    {"sky", "FILE|studio", NULL,
     "An equirectangular .hdr or .exr, or a studio with soft boxes, as light, reflection and background",
     INTO(DRAWING, FLAG_FILE, shot.sky_name)},
    {"turn-sky", "DEG", NULL, "Turn the sky clockwise from above, with its sun",
     INTO(DRAWING, FLAG_ANGLE, shot.turn_sky), WITHIN(-3600, 3600)},
    {"ambient", "X", "1", "Scale the sky's light; 0 leaves direct light alone",
     INTO(DRAWING, FLAG_NUMBER, shot.ambient), WITHIN(0, 1e6)},
    {"ground", NULL, NULL, "A plane under the model (default: on for a file with no light)",
     INTO(DRAWING, FLAG_CHOICE, shot.ground), .choice = &ground_choice},
    {"shadows", NULL, "on", "Rays, none (nor the sky's), or for comparison a cascaded shadow map for the sun",
     INTO(DRAWING, FLAG_AXIS, axes[AXIS_SHADOWS]), .choice = &shadows_choice},
    {"no-shadow", "LIGHT", NULL, "Let a light, by number or name, shine through everything; may be repeated",
     INTO(DRAWING, FLAG_WORDS, shot.no_shadow)},
    {"sun-angle", "DEG", NULL,
     "Every sun's diameter; the real one's is 0.53 (default: 8 for a sun that gnomon adds; else 0, hard "
     "shadows)",
     INTO(DRAWING, FLAG_ANGLE, shot.sun_angle), WITHIN(0, WIDEST_SUN_ANGLE)},
    {"light-radius", "M", NULL, "Every lamp's radius (default: 0, hard shadows)",
     INTO(DRAWING, FLAG_NUMBER, shot.light_radius), WITHIN(0, FARTHEST)},
    {"penumbra-rays", "N", "32", "Rays for each surface in the edge of a soft shadow",
     INTO(DRAWING, FLAG_COUNT, shot.penumbra_rays), WITHIN(1, GNR_MAX_PENUMBRA_RAYS)},
    {"sky-rays", "N", TEXT_OF(GNR_STILL_SKY_RAYS), SKY_RAYS_HELP, INTO(RENDER, FLAG_COUNT, shot.sky_rays),
     WITHIN(0, GNR_MAX_SKY_RAYS)},
    {"sky-rays", "N", TEXT_OF(GNR_STILL_SKY_RAYS),
     SKY_RAYS_HELP
     ". It is at most " TEXT_OF(GNR_REAL_TIME_SKY_RAYS) " in real time, and N once the view rests",
     INTO(VIEW, FLAG_COUNT, shot.sky_rays), WITHIN(0, GNR_MAX_SKY_RAYS)},
    {"sky-rays", "N", TEXT_OF(GNR_REAL_TIME_SKY_RAYS), SKY_RAYS_HELP, INTO(BENCH, FLAG_COUNT, shot.sky_rays),
     WITHIN(0, GNR_MAX_SKY_RAYS)},
#undef HEADING
#define HEADING "Place and date"
    {"place", "LAT,LON", NULL, "Latitude and longitude in degrees; north and east are positive",
     INTO(PLACED, FLAG_PLACE, shot.place)},
    {"at", "TIME", NULL,
     "The sun's time, such as 2026-06-21T14:30+02:00; a list with commas between; or a range such as "
     "2026-06-21T06:00Z/18:00/30min",
     INTO(DRAWING | SUN, FLAG_WORDS, shot.at)},
    {"zone", "NAME|OFFSET", NULL,
     "The time zone of local times: a name such as Europe/Paris, with its summer time, or an offset such as "
     "+02:00",
     INTO(PLACED, FLAG_TEXT, shot.zone_name)},
    {"north", "DEG", "0", "True north, clockwise from -Z as seen from above",
     INTO(PLACED, FLAG_ANGLE, shot.north), WITHIN(-360, 360)},
#undef HEADING
#define HEADING "Time"
    {"animation", "N|NAME", NULL, "The animation to pose (default: the first, once a time is asked for)",
     INTO(DRAWING, FLAG_SELECTOR, shot.animation)},
    {"time", "S", NULL, "Seconds into the animation, or along a reference scene's path",
     INTO(DRAWING, FLAG_NUMBER, shot.time), WITHIN(0, 1e9)},
    {"frames", "A-B", NULL, "Write frames A to B, both included, as NAME_0000.png and so on",
     INTO(RENDER, FLAG_RANGE, frames), WITHIN(0, LONGEST_SEQUENCE)},
    {"fps", "N", "30", "Frames a second, or a fraction such as 30000/1001", INTO(RENDER, FLAG_RATE, fps),
     WITHIN(0.001, 10000)},
    {"turntable", "N", NULL, "Circle the model in N frames; --frames picks some of them",
     INTO(RENDER, FLAG_COUNT, turntable), WITHIN(1, LONGEST_SEQUENCE)},
    {"turn-model", NULL, NULL,
     "Let the turntable turn the model under fixed lights, and not the camera around it",
     INTO(RENDER, FLAG_SWITCH, turns_model)},
    {"skip-existing", NULL, NULL, "Leave alone the outputs that are already there",
     INTO(RENDER, FLAG_SWITCH, skip_existing)},
#undef HEADING
#define HEADING "Study"
    {"measure", NULL, NULL, "What to measure; it takes a list, such as sun-hours,vsc",
     INTO(STUDY, FLAG_CHOICES, study.measures), .choice = &measure_choice},
    {"from", "DATE", NULL,
     "The first day, as 2026-03-21, or with --weather as 03-21 (default: the weather's whole year)",
     INTO(STUDY, FLAG_TEXT, study.from)},
    {"to", "DATE", NULL, "The last day, which is included (default: the first)",
     INTO(STUDY, FLAG_TEXT, study.to)},
    {"step", "MINUTES", "5", "The time between the suns of sun-hours", INTO(STUDY, FLAG_NUMBER, study.step),
     WITHIN(0.01, 1440)},
    {"weather", "FILE", NULL,
     "An EnergyPlus .epw file, for irradiation; it also gives the place and the clock",
     INTO(STUDY, FLAG_FILE, study.weather)},
    {"albedo", "SHARE", "0.2", "The share of light that the ground reflects, for irradiation",
     INTO(STUDY, FLAG_SHARE, study.albedo), WITHIN(0, 1)},
    {"context", "FILE", NULL, "Surroundings that only cast shadows; may be repeated",
     INTO(STUDY, FLAG_FILES, study.contexts)},
    {"against", "FILE", NULL, "Another design, to compare with on the same sensors",
     INTO(STUDY, FLAG_FILE, study.against)},
#undef HEADING
#define HEADING "Sensors"
    {"points", "FILE", NULL, "Lines of x y z nx ny nz, as Radiance's .pts or as CSV",
     INTO(STUDY, FLAG_FILE, study.points)},
    {"up", NULL, "y", "The axis that is up in --points and in a .csv of results",
     INTO(STUDY, FLAG_CHOICE, study.is_z_up), .choice = &up_choice},
    {"grid", "SPACING", NULL, "Cover the model's surfaces with cells of this size, in the scene's units",
     INTO(STUDY, FLAG_NUMBER, study.spacing), WITHIN(1e-10, FARTHEST)},
    {"on", "NAME", NULL, "Cover only a node, a mesh or a material; * stands for anything; may be repeated",
     INTO(STUDY, FLAG_WORDS, study.surfaces)},
    {"plane", "HEIGHT", NULL, "Lay the grid on a level plane that spans those surfaces",
     INTO(STUDY, FLAG_NUMBER, study.plane), WITHIN(-FARTHEST, FARTHEST)},
#undef HEADING
#define HEADING "Results"
    {"output", "FILE", NULL,
     "A .csv table or a folder for one, a .png picture, a .glb model or a .json summary; may be repeated "
     "(default: only the summary is printed)",
     INTO(STUDY, FLAG_FILES, study.outputs), .letter = 'o'},
    {"threshold", "[COLUMN=]VALUE", NULL,
     "Give the share of the area at or above a value, as in vsc=27; may be repeated (default column: the "
     "first measure)",
     INTO(STUDY, FLAG_WORDS, study.thresholds)},
    {"column", "COLUMN", NULL,
     "What a .png or .glb shows; repeat it for each one (default: the first measure, or its difference under "
     "--against)",
     INTO(STUDY, FLAG_WORDS, study.shown)},
    {"range", "LOW,HIGH", NULL, "The ends of their scale of colours (default: it fits the results)",
     INTO(STUDY, FLAG_SPAN, study.range), WITHIN(-FARTHEST, FARTHEST)},
    {"unit", "NAME", NULL, "The model's unit of length, as a plan's scale bar names it (default: m)",
     INTO(STUDY, FLAG_TEXT, study.unit)},
    {"part", "I/N", NULL,
     "Measure the Ith of N equal runs of the sensors; %d in an output's name stands for I",
     INTO(STUDY, FLAG_PART, study.part), WITHIN(1, 1000000)},
    {"skip-existing", NULL, NULL, "Do nothing if the outputs are all there, to resume a split study",
     INTO(STUDY, FLAG_SWITCH, skip_existing)},
#undef HEADING
#define HEADING "Benchmark"
    {"frames", "N", "31", "Frames to time, spread along the scene's path",
     INTO(BENCH, FLAG_COUNT, bench_frames), WITHIN(1, 100000)},
    {"warmup", "N", "3", "Frames to draw first, untimed", INTO(BENCH, FLAG_COUNT, warmup), WITHIN(0, 100000)},
    {"compare", "FILE", NULL, "Set the times beside those of a run saved with --json",
     INTO(BENCH, FLAG_FILE, compare)},
#undef HEADING
#define HEADING "Scene"
    {"variant", "NAME|N|all", NULL, "One of a file's sets of materials, or a picture of each",
     INTO(RENDER, FLAG_SELECTOR, shot.variant)},
    {"variant", "NAME|N", NULL, "One of a file's sets of materials",
     INTO(VIEW | STUDY | BENCH | INFO, FLAG_SELECTOR, shot.variant)},
    {"hide", "NAME", NULL, "Leave out a node, a mesh or a material; * stands for anything; may be repeated",
     INTO(LOADING, FLAG_WORDS, shot.hidden)},
    {"glass", "NAME", NULL, "Turn a node, a mesh or a material into clear window glass; may be repeated",
     INTO(LOADING, FLAG_WORDS, shot.glass)},
    {"strict", NULL, NULL, "Treat a warning about a file as a failure",
     INTO(LOADING, FLAG_SWITCH, shot.strict)},
    {"asset-root", "DIR", NULL, "The folder that a model may read files from (default: its own)",
     INTO(LOADING, FLAG_FOLDER, shot.asset_root)},
    {"models", "DIR", NULL, "Where the helmet scene finds SciFiHelmet/",
     INTO(LOADING, FLAG_FOLDER, shot.models)},
    {"town-scale", NULL, "1", "With 10, the town has ten times the instances and lamps",
     INTO(LOADING, FLAG_CHOICE, shot.town_scale), .choice = &town_scale_choice},
    {"shift", "X,Y,Z", "0,0,0", "Move the whole scene, camera and all, to test large worlds",
     INTO(DRAWING, FLAG_POINT, shot.shift), WITHIN(-FARTHEST, FARTHEST)},
#undef HEADING
#define HEADING "Method"
    {"device", "N|NAME", NULL,
     "A device's number, a part of its name, or cpu (default: the best GPU, else cpu, unless a flag needs "
     "Vulkan)",
     INTO(PICTURING, FLAG_TEXT, device)},
    {"tracer", NULL, "auto",
     "What traces the shadow rays; embree takes the CPU device, and the others need Vulkan",
     INTO(PICTURING, FLAG_AXIS, axes[AXIS_TRACER]), .choice = &tracer_choice},
    {"visibility", NULL, "auto", "What finds the visible surfaces; raster needs Vulkan",
     INTO(DRAWING, FLAG_AXIS, axes[AXIS_VISIBILITY]), .choice = &visibility_choice},
    {"light-lists", NULL, "on", "With off, every pixel considers every light",
     INTO(DRAWING, FLAG_AXIS, axes[AXIS_LIGHT_LISTS]), .choice = &switch_choice},
    {"culling", NULL, "on", "With off, every instance is rasterised",
     INTO(DRAWING, FLAG_AXIS, axes[AXIS_CULLING]), .choice = &switch_choice},
    {"memory", "MIB", NULL,
     "A Vulkan device's memory to draw in; a picture that needs more is drawn in parts, with the same bytes "
     "(default: 256 to 1024)",
     INTO(DRAWING, FLAG_COUNT, shot.memory), WITHIN(1, 1048576)},
    {"threads", "N", NULL, "Threads to work on (default: one for each core, within a container's CPU quota)",
     INTO(LOADING, FLAG_COUNT, shot.threads), WITHIN(1, GNR_MAX_THREADS)},
#undef HEADING
#define HEADING "General"
    {"json", NULL, NULL, "Print one JSON object",
     INTO(RENDER | STUDY | BENCH | SUN | INFO | DEVICES, FLAG_SWITCH, json)},
    {"help", NULL, NULL, "Print this help", INTO(ALL, FLAG_SWITCH, help), .letter = 'h'},
    {"version", NULL, NULL, "Print the version", INTO(ALL, FLAG_SWITCH, version)},
    {0},
};

bool flag_applies(const flag *f, command c) {
    return (f->commands >> c) & 1;
}

const char *flag_value_text(const flag *f) {
    return f->choice && !f->value ? f->choice->words : f->value;
}

int flag_number_count(const flag *f) {
    return (f->kind == FLAG_NUMBER || f->kind == FLAG_ANGLE || f->kind == FLAG_SHARE ||
            f->kind == FLAG_SIZED) +
           2 * (f->kind == FLAG_SUN || f->kind == FLAG_PLACE || f->kind == FLAG_SPAN) +
           3 * (f->kind == FLAG_POINT);
}
