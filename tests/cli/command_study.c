// `gnomon study`, as a user runs it. tests/study checks the measures themselves.
#include "sandbox.h"

#include "cli/reports/progress.h"
#include "cli/study/digits.h"
#include "cli/study/job.h"

#include <glob.h>
#include <jansson.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// One sun stands nearly overhead for one step of 24 hours, so a sensor gets either 24 or 0.
#define AT_NOON "--measure=sun-hours", "--place=0,0", "--from=2026-03-21", "--step=1440"

// Each node is a level square that faces up, from the origin to (1, 0, 1), with these members.
static void write_squares(const char *path, const char *const *nodes, const char *document) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs("{'asset':{'version':'2.0'},'scenes':[{'nodes':[", stream);
    for (int i = 0; nodes[i]; i++)
        fprintf(stream, "%s%d", i ? "," : "", i);
    fputs("]}],'nodes':[", stream);
    for (int i = 0; nodes[i]; i++)
        fprintf(stream, "%s{'mesh':0,%s}", i ? "," : "", nodes[i]);
    fprintf(stream,
            "],'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"
            "'accessors':[{'bufferView':0,'componentType':5126,'count':6,'type':'VEC3','min':[0,0,0],"
            "'max':[1,0,1]}],'bufferViews':[{'buffer':0,'byteLength':72}],"
            "'buffers':[{'byteLength':72,'uri':'data:application/octet-stream;base64,"
            "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAIA/AAAAAAAAAAAAAAAAAACAPwAAAAAAAIA/"
            "AACAPwAAAAAAAAAA'}]%s}",
            document);
    fclose(stream);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    write_text(path, text);
    free(text);
}

#define SQUARES(path, ...) write_squares(path, (const char *[]){__VA_ARGS__, NULL}, "")

// The roof covers the patio, and the awning a third of the lawn.
#define PATIO "'name':'Patio'"
#define LAWN "'name':'Lawn','translation':[1,0,0],'scale':[3,1,1]"
#define ROOF "'name':'Roof','translation':[0,0.1,0]"
#define AWNING "'name':'Awning','translation':[3,0.1,0]"

// It holds until the next program ends.
static const char *text_of(const char *path) {
    return RUN("cat", path).out;
}

static json_t *parsed(outcome o) {
    assert_succeeds(o);
    json_t *value = json_loads(o.out, 0, NULL);
    assert_true(json_is_object(value));
    return value;
}

static void assert_tally(const json_t *surface, const char *name, double weight, double mean, double share) {
    double got[3];
    assert_int_equal(json_unpack(json_object_get(surface, name), "{sF sF sF}", "weight", &got[0], "mean",
                                 &got[1], "share_above", &got[2]),
                     0);
    if (fabs(got[0] - weight) > 1e-5 || fabs(got[1] - mean) > 1e-5 || fabs(got[2] - share) > 1e-5)
        fail_msg("%s: weight %g, mean %g, share %g", name, got[0], got[1], got[2]);
}

TEST(wrong_usage_names_the_remedy) {
#define GRID "study a --grid 1 --measure "
#define HOURS GRID "sun-hours --place 1,2 "
    static const char *const cases[][2] = {
        {"study a --grid 1", "needs --measure"},
        {GRID "vsc,vsc", "one of sun-hours|"},
        {"study a --measure vsc", "--grid SPACING or --points FILE"},
        {GRID "vsc --points p", "--points cannot go with --grid"},
        {"study a --measure vsc --points p --on Roof", "--on goes with --grid"},
        {"study a --measure vsc --plane 1", "--plane goes with --grid"},
        {GRID "sun-hours --from 2026-01-01", "needs --place"},
        {HOURS, "needs --from YYYY-MM-DD"},
        {HOURS "--from 03-21", "needs --from YYYY-MM-DD"},
        {HOURS "--to 2026-01-01", "--to needs --from"},
        {HOURS "--from 2026-02-29", "--from 2026-02-29"},
        {HOURS "--from 2026-02-02 --to 2026-02-01", "comes before"},
        {HOURS "--from 2026-02-02 --to 03-01", "a year to both"},
        {HOURS "--from 2000-01-01 --to 2030-01-01 --step 1", "lengthen --step"},
        {GRID "irradiation", "needs --weather"},
        {GRID "irradiation --weather w --from 02-30", "not a month and a day"},
        {GRID "irradiation --weather w --from 2026-06-01 --to 2027-06-01", "at most a year"},
        {GRID "vsc --threshold high", "such as vsc=2"},
        {GRID "vsc --threshold vsc=nan", "such as vsc=2"},
        {GRID "vsc,sky-view --threshold vsc_ratio=1", "it has vsc, sky_view"},
        {GRID "vsc --threshold 15 --threshold vsc=27", "tests vsc twice"},
        {GRID "vsc --measure sky-view,vsc --threshold x=1", "it has vsc, sky_view"},
        {GRID "vsc --part 2/4 -o a.csv --skip-existing", "which part wrote a.csv"},
        {GRID "vsc --part 0/4", "I from 1 to N"},
        {GRID "vsc --part 5/4", "I from 1 to N"},
        {GRID "vsc --part 1/4 -o a.png", "cannot go with --part"},
        {GRID "vsc -o a%d.csv", "the number of --part"},
        {GRID "vsc -o a.xlsx", ".csv, .png, .glb or .json"},
        {GRID "vsc -o a.json -o ./a.json", "twice"},
        {GRID "vsc -o a.csv -o b.csv", "one table"},
        {GRID "vsc -o a.csv --column vsc", "needs a .png or .glb"},
        {GRID "vsc -o a.png --column sky-view", "no column 'sky-view'"},
        {GRID "vsc -o a.png --range 2,1", "a higher one"},
        {GRID "vsc -o a.csv --skip-existing --json", "-o FILE.json"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        options o;
        study_job j = {0};
        failure why = {"accepted"};
        if ((parse_line(cases[i][0], &o, &why) && study_job_create(&j, &o, &why)) ||
            !strstr(why.message, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], why.message);
        study_job_free(&j);
        options_free(&o);
    }
    assert_fails(GNOMON("study", "a.glb", "--measure=vsc"), 2, "needs sensors");
}

TEST(a_period_has_whole_days_and_may_cross_the_new_year) {
    static const struct {
        const char *flags;
        uint32_t days;
    } cases[] = {{"", 365},
                 {"--from 03-21", 1},
                 {"--from 12-01 --to 02-28", 90},
                 {"--from 12-01 --to 02-29", 91},
                 {"--from 02-29 --to 02-28", 366},
                 {"--from 2027-06-01 --to 2028-05-31", 366}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char line[256];
        snprintf(line, sizeof line, GRID "sun-hours,irradiation --weather w %s", cases[i].flags);
        options o;
        period p = {0};
        assert_true(parse_line(line, &o, &(failure){0}) && period_read(&p, &o, &(failure){0}));
        assert_int_equal(p.day_count, cases[i].days);
        options_free(&o);
    }
}

TEST(days_follow_the_zone_or_else_the_longitude) {
    static const struct {
        const char *flags;
        double start, hours; // The first is in hours from that day's midnight at Greenwich.
    } cases[] = {
        {"--place 40,-74", 5, 24}, {"--place 49,2", 0, 24}, {"--place 49,2 --zone Europe/Paris", -1, 23}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char line[256];
        snprintf(line, sizeof line, GRID "sun-hours --from 2026-03-29 %s", cases[i].flags);
        options o;
        period p = {0};
        failure why;
        assert_true(parse_line(line, &o, &why) && period_read(&p, &o, &why) &&
                    period_settle(&p, &o, shot_printer, &why));
        gnr_study_desc desc = period_describe_study(&p, &o);
        assert_int_equal(desc.day_count, 1);
        assert_true(desc.midnights[0] == 1774742400 + 3600 * cases[i].start);
        assert_true(desc.midnights[1] - desc.midnights[0] == 3600 * cases[i].hours);
        period_free(&p);
        options_free(&o);
    }
}

TEST(numbers_have_the_fewest_digits_that_read_back) {
    static const struct {
        double number;
        const char *text;
    } cases[] = {{5e6, "5000000"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {-0.0, "0"},
                 {NAN, ""},
                 {-1.2345678901234568e-5, "-0.000012345678901234568"},
                 {-1e-300, "-1e-300"}};
    char text[MOST_DIGITS + 1];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        *digits_of_double(text, cases[i].number) = '\0';
        assert_string_equal(text, cases[i].text);
    }
    *digits_of_float(text, 0.8f) = '\0';
    assert_string_equal(text, "0.8");
}

TEST(a_table_gives_sensors_back_in_their_own_frame) {
    SQUARES("m.gltf", "'translation':[500000,20,-5400001]");
    write_text("p.pts", "500000.123456789 5400000.7 19.9 0 0 1\n500001.5 5400000.5 19.9 0 0 1\n"
                        "500001.5 5400000.5 19.9 0 0.6 -0.8\n");
    assert_succeeds(
        GNOMON("study", "m.gltf", AT_NOON, "--to=2026-03-22", "--points=p.pts", "--up=z", "-o", "t.csv"));
    assert_string_equal(
        text_of("t.csv"),
        "x,y,z,nx,ny,nz,sun_hours,sun_hours_daily_mean,sun_hours_daily_least,sun_hours_daily_most\n"
        "500000.123456789,5400000.7,19.9,0,0,1,0,0,0,0\n"
        "500001.5,5400000.5,19.9,0,0,1,48,24,24,24\n"
        "500001.5,5400000.5,19.9,0,0.6,-0.8,0,0,0,0\n");
}

// The days are overcast, with 100 W/m^2 for six hours of each.
static void write_weather(const int (*dates)[2], int count) {
    FILE *file = fopen("w.epw", "w");
    fprintf(file,
            "LOCATION,Lhasa,-,CHN,-,0,29.7,91.1,8,3650\nDESIGN CONDITIONS,0\nTYPICAL/EXTREME PERIODS,0\n"
            "GROUND TEMPERATURES,0\nHOLIDAYS/DAYLIGHT SAVINGS,No,0,0,0\nCOMMENTS 1,\nCOMMENTS 2,\n"
            "DATA PERIODS,1,1,Data,Sunday,%d/%d,%d/%d\n",
            dates[0][0], dates[0][1], dates[count - 1][0], dates[count - 1][1]);
    for (int i = 0; i < 24 * count; i++) {
        int light = i % 24 >= 11 && i % 24 < 17 ? 100 : 0;
        fprintf(file,
                "1999,%d,%d,%d,0,?,9,9,50,65000,0,0,300,%d,0,%d,0,0,0,0,0,0,0,0,0,0,9,9,0,0,0,0,0,0,0\n",
                dates[i / 24][0], dates[i / 24][1], 1 + i % 24, light, light);
    }
    fclose(file);
}

TEST(the_weather_gives_the_place_the_clock_and_the_period) {
    SQUARES("m.gltf", PATIO);
    write_weather((const int[][2]){{6, 1}, {6, 2}}, 2);
#define UNDER_WEATHER "study", "m.gltf", "--measure=irradiation,sun-hours", "--weather=w.epw", "--grid=1"
    outcome o = GNOMON(UNDER_WEATHER);
    assert_holds(o.out, "29.7\u00b0 N, 91.1\u00b0 E\n1 June to 2 June (2 days), on the clock of UTC+08:00");
    assert_holds(o.out, "1.00       1.2       1.2       1.2  Patio");
    o = GNOMON(UNDER_WEATHER, "--from=2031-06-02", "--place=0,0");
    assert_holds(o.out, "1.00       0.6       0.6       0.6  Patio");
    assert_holds(o.err, "far from --place");
    assert_holds(o.out, "on the clock of UTC, ");
    assert_fails(GNOMON(UNDER_WEATHER, "--strict"), 1, "holds only 2");

    // The file's leap day counts, unless the dates are in a year that has none.
    write_weather((const int[][2]){{2, 28}, {2, 29}, {3, 1}}, 3);
    assert_holds(GNOMON(UNDER_WEATHER).out, "1.8  Patio");
    assert_holds(GNOMON(UNDER_WEATHER, "--from=2028-02-28", "--to=2028-03-01").out, "1.8  Patio");
    assert_holds(GNOMON(UNDER_WEATHER, "--from=2026-02-28", "--to=2026-03-01").out, "1.2  Patio");
}

TEST(the_summary_weighs_by_area_and_context_only_casts_shadows) {
    SQUARES("m.gltf", "'name':'Patio','scale':[0.5,1,1]", LAWN);
    SQUARES("roof.gltf", ROOF);
    SQUARES("awning.gltf", AWNING);
    json_t *r = parsed(GNOMON("study", "m.gltf", AT_NOON, "--grid=1", "--context=roof.gltf",
                              "--context=awning.gltf", "--threshold=24", "--json"));
    const json_t *surfaces = json_object_get(r, "surfaces");
    assert_int_equal(json_array_size(surfaces), 2);
    assert_string_equal(json_string_value(json_object_get(json_array_get(surfaces, 1), "name")), "Lawn");
    assert_tally(json_array_get(surfaces, 0), "sun_hours", 0.5, 0, 0);
    assert_tally(json_array_get(surfaces, 1), "sun_hours", 3, 16, 2.0 / 3);
    assert_tally(json_object_get(r, "overall"), "sun_hours", 3.5, 48 / 3.5, 2 / 3.5);
    json_decref(r);
    assert_folder(".", "awning.gltf m.gltf roof.gltf ");

    // A name need be in only one of the files.
    outcome o = GNOMON("study", "m.gltf", AT_NOON, "--grid=1", "--context=roof.gltf", "--context=awning.gltf",
                       "--hide=Awning", "--threshold=sun-hours=2");
    assert_holds(o.out, "3.00     24.00     24.00     24.00     100.0%  Lawn\n");
    assert_holds(o.out, "3.50     20.57      0.00     24.00      85.7%  (all)\n");
    assert_fails(GNOMON("study", "m.gltf", AT_NOON, "--grid=1", "--context=roof.gltf", "--hide=Rof"), 1,
                 "'Roof'");
}

TEST(a_variant_need_be_in_only_one_file) {
    SQUARES("m.gltf", LAWN);
    write_squares("trees.gltf", (const char *[]){ROOF, NULL},
                  ",'extensionsUsed':['KHR_materials_variants'],"
                  "'extensions':{'KHR_materials_variants':{'variants':[{'name':'Winter'}]}}");
    assert_succeeds(
        GNOMON("study", "m.gltf", AT_NOON, "--grid=1", "--context=trees.gltf", "--variant=winter"));
    assert_fails(GNOMON("study", "m.gltf", AT_NOON, "--grid=1", "--context=trees.gltf", "--variant=Summer"),
                 1, "Summer");
}

TEST(two_designs_share_their_sensors_and_their_context) {
    SQUARES("new.gltf", PATIO, LAWN, AWNING);
    SQUARES("old.gltf", "'translation':[1,0.1,0]");
    SQUARES("roof.gltf", ROOF);
    json_t *r = parsed(GNOMON("study", "new.gltf", "--against=old.gltf", "--context=roof.gltf", AT_NOON,
                              "--grid=1", "--on=Patio", "--on=Lawn", "--threshold=1",
                              "--threshold=sun_hours_ratio=0.8", "--json", "-o", "t.csv"));
    const json_t *overall = json_object_get(r, "overall");
    assert_tally(overall, "sun_hours", 4, 12, 0.5);
    assert_tally(overall, "sun_hours_against", 4, 12, 0.5);
    assert_tally(overall, "sun_hours_ratio", 2, 0.5, 0.5);
    json_decref(r);
    assert_string_equal(RUN("sh", "-c", "cut -d, -f7,9,13-15 t.csv | LC_ALL=C sort").out,
                        "\"Lawn\",0,24,0,-24\n\"Lawn\",24,0,,24\n\"Lawn\",24,24,1,0\n\"Patio\",0,0,,0\n"
                        "surface,sun_hours,sun_hours_against,sun_hours_ratio,sun_hours_difference\n");
}

TEST(names_stay_text_in_a_spreadsheet_and_on_a_terminal) {
    SQUARES("m.gltf", "'name':'=1+1'", "'name':' @a,\\u0022b\\u0022;-c'",
            "'name':'caf\\u00e9-1\\n\\u001b[2J'", "'name':'1-02'", "'name':'2E'");
    outcome o = GNOMON("study", "m.gltf", AT_NOON, "--grid=1", "-o", "t.csv");
    assert_holds(o.out, "  caf\u00e9-1\\x0a\\x1b[2J\n");
    const char *table = text_of("t.csv");
    assert_holds(table, ",\"'=1+1\",1,");
    assert_holds(table, ",\"'1-02\",1,");
    assert_holds(table, ",\"2E\",1,");
    assert_holds(table, ",\" '@a,\"\"b\"\";'-c\",1,");
    assert_holds(table, ",\"caf\u00e9-1\\x0a\\x1b[2J\",1,");
}

TEST(the_terminal_gets_only_the_largest_surfaces) {
    char members[30][96];
    const char *nodes[31] = {0};
    for (int i = 0; i < 30; i++) {
        snprintf(members[i], sizeof members[i], "'name':'n%d','translation':[0,0,%d],'scale':[%d,1,1]", i, i,
                 1 + i * 7 % 30);
        nodes[i] = members[i];
    }
    write_squares("m.gltf", nodes, "");
    outcome o = GNOMON("study", "m.gltf", AT_NOON, "--grid=1");
    assert_holds(o.out, "surface\n        30       30.00     24.00     24.00     24.00  n17\n");
    assert_holds(o.out, "  n20\n       465      465.00 ");
    assert_holds(o.out, "the 10 largest of 30 surfaces");
}

TEST(parts_join_into_the_whole) {
    SQUARES("m.gltf", PATIO, LAWN, ROOF);
#define FINE_GRID "study", "m.gltf", AT_NOON, "--grid=0.04"
    assert_succeeds(GNOMON(FINE_GRID, "--threads=1", "-o", "whole.csv"));
    static const char *const parts[] = {"1/3", "2/3", "3/3"};
    for (int i = 0; i < 3; i++)
        assert_succeeds(
            GNOMON(FINE_GRID, "--threads=3", "--part", parts[i], "-o", "out/%02d.json", "-o", "out/"));
    assert_folder("out", "01.json 02.json 03.json m_0001.csv m_0002.csv m_0003.csv ");
    assert_succeeds(RUN("sh", "-c", "awk 'NR == 1 || FNR > 1' out/*.csv >joined.csv"));
    assert_true(files_match("whole.csv", "joined.csv"));
    assert_holds(text_of("out/03.json"), "\"first_sensor\": 2083,\n    \"all_sensors\": 3125\n");

    write_text("out/m_0002.csv", "kept");
    assert_succeeds(GNOMON(FINE_GRID, "--part=2/3", "--skip-existing", "-o", "out/", "-o", "out/%02d.json"));
    assert_string_equal(text_of("out/m_0002.csv"), "kept");

    // A part may have no sensor.
    outcome o = GNOMON("study", "m.gltf", AT_NOON, "--grid=1", "--part=1/9", "-o", "t.csv");
    assert_int_equal(o.status, 0);
    assert_holds(o.err, "t.csv does not carry the part's number");
    assert_string_equal(RUN("wc", "-l", "t.csv").out, "1 t.csv\n");
}

TEST(parts_that_share_a_name_lose_nothing) {
    SQUARES("m.gltf", PATIO, LAWN);
#define ONE_NAME "study", "m.gltf", AT_NOON, "--grid=1", "-o", "t1.csv", "-o", "t1.json"
    assert_succeeds(GNOMON(ONE_NAME, "--part=1/2"));
    assert_succeeds(GNOMON(ONE_NAME, "--part=1/2", "--to=2026-03-22"));
    assert_folder(".", "m.gltf t1.csv t1.json ");
    outcome o = GNOMON(ONE_NAME, "--part=2/2");
    assert_int_equal(o.status, 0);
    assert_holds(o.err, "t1.csv held other sensors, which are now in t1.csv.~1~");
    assert_folder(".", "m.gltf t1.csv t1.csv.~1~ t1.json t1.json.~1~ ");
    assert_holds(text_of("t1.csv.~1~"), "\"Patio\",1,48,");
    assert_holds(text_of("t1.csv"), "\n3.5,0,0.5,0,1,0,\"Lawn\",1,24,");
}

TEST(flags_that_change_nothing_get_a_note) {
    SQUARES("m.gltf", PATIO);
    outcome o = GNOMON("study", "m.gltf", "--measure=vsc", "--grid=1", "--place=1,2", "--weather=w.epw",
                       "--step=5", "--up=z", "--view=top", "--size=9x9");
    assert_int_equal(o.status, 0);
    assert_string_equal(
        o.err, "gnomon: note: ignoring --weather: only for sun-hours and irradiation\n"
               "gnomon: note: ignoring --step: only for sun-hours\n"
               "gnomon: note: ignoring --up: only for --points and a .csv; a glTF model always has Y up\n"
               "gnomon: note: ignoring --size, --view: only for a picture, such as -o plan.png\n");
}

TEST(a_log_gets_a_few_lines_of_progress) {
    progress p = {.total = 1, .start = 1000};
    failure line;
    assert_false(progress_log_line(&p, 0.01, 1059, &line));
    assert_true(progress_log_line(&p, 0.02, 1061, &line));
    assert_string_equal(line.message, "2% done, about 50 min left");
    assert_false(progress_log_line(&p, 0.5, 1120, &line));
    assert_false(progress_log_line(&p, 0.06, 2000, &line));
    assert_true(progress_log_line(&p, 0.08, 2000, &line));
}

TEST(json_has_the_same_keys_after_a_failure) {
    SQUARES("m.gltf", PATIO);
    json_t *done = parsed(GNOMON("study", "m.gltf", AT_NOON, "--grid=1", "--json"));
    outcome o = GNOMON("study", "none.glb", AT_NOON, "--grid=1", "--json");
    assert_int_equal(o.status, 1);
    json_t *failed = json_loads(o.out, 0, NULL);
    assert_int_equal(json_object_size(failed), json_object_size(done));
    assert_holds(json_string_value(json_object_get(failed, "failure")), "none.glb");
    assert_true(json_is_false(json_object_get(failed, "interrupted")));
    assert_true(json_is_false(json_object_get(done, "interrupted")));
    assert_true(json_is_null(json_object_get(done, "failure")));
    json_decref(failed);
    json_decref(done);
}

TEST(a_study_of_several_runs_equals_its_parts) {
    SQUARES("m.gltf", PATIO, LAWN, ROOF);
#define HUGE_GRID "study", "m.gltf", AT_NOON, "--grid=0.002"
    assert_holds(GNOMON(HUGE_GRID, "-o", "whole.csv").out, " 1250000        5.00     19.2");
    assert_succeeds(GNOMON(HUGE_GRID, "--part=1/2", "-o", "1.csv"));
    assert_succeeds(GNOMON(HUGE_GRID, "--part=2/2", "-o", "2.csv"));
    assert_succeeds(RUN("sh", "-c", "tail -n +2 2.csv | cat 1.csv - | cmp - whole.csv"));
}

TEST(a_likely_mistake_is_said_aloud) {
    SQUARES("m.gltf", "'translation':[0,0,-9]", "'translation':[0,0.1,-9]");
    static const char *const cases[][2] = {{"0.5 8.5 0.11 0 0 1\n", "--up z would put them at it"},
                                           {"500 100 -8500 0 1 0\n", "1 of the 1 sensors lie far outside"},
                                           {"0.5 0.05 -8.5 0 1 0\n", "sun_hours is 0 at every sensor"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("p.pts", cases[i][0]);
        outcome o = GNOMON("study", "m.gltf", AT_NOON, "--points=p.pts", "--json");
        assert_int_equal(o.status, 0);
        assert_holds(o.err, cases[i][1]);
        assert_holds(o.out, cases[i][1]);
    }
    outcome o =
        GNOMON("study", "m.gltf", "--measure=sun-hours", "--place=80,0", "--from=2026-12-21", "--grid=1");
    assert_holds(o.err, "the sun is below the horizon");
}

TEST(outputs_are_checked_before_anything_is_read) {
    write_text("p.csv", "not sensors");
    write_text("c.glb", "not a model");
#define UNREADABLE "study", "missing.glb", "--measure=vsc"
    assert_fails(GNOMON(UNREADABLE, "--points=p.csv", "-o", "./p.csv"), 1,
                 "would overwrite the sensors p.csv");
    assert_fails(GNOMON(UNREADABLE, "--grid=1", "--context=c.glb", "-o", "c.glb"), 1,
                 "overwrite the scene c.glb");
    assert_fails(GNOMON(UNREADABLE, "--grid=1", "--against=c.glb", "-o", "c.glb"), 1,
                 "overwrite the scene c.glb");
    assert_fails(GNOMON(UNREADABLE, "--grid=1", "-o", "none/t.csv"), 1, "cannot write none/t.csv");
    assert_fails(GNOMON(UNREADABLE, "--grid=1", "-o", "p.csv"), 1, "missing.glb");
    assert_string_equal(text_of("p.csv"), "not sensors");
    assert_folder(".", "c.glb p.csv ");
}

TEST(other_formats_get_the_name_of_a_converter) {
    SQUARES("m.gltf", PATIO);
    write_text("a.OBJ", "v 0 0 0\n");
    write_text("a.stl", "solid a\n");
    write_text("a.ifc", "ISO-10303-21;\n");
    assert_fails(GNOMON("render", "a.OBJ"), 1, "assimp export");
    assert_fails(GNOMON("study", "m.gltf", AT_NOON, "--grid=1", "--context=a.stl"), 1,
                 "a.stl: is an STL file");
    assert_fails(GNOMON("study", "m.gltf", AT_NOON, "--grid=1", "--against=a.ifc"), 1, "IfcConvert");
}

static bool has_unfinished_table(void) {
    glob_t found;
    bool is_there = glob(".gnomon-*", 0, NULL, &found) == 0;
    globfree(&found);
    return is_there;
}

TEST(a_signal_leaves_the_old_table_and_no_other) {
    SQUARES("m.gltf", LAWN);
    write_text("t.csv", "old");
    pid_t program =
        sandbox_start((const char *[]){GNOMON_COMMAND, "study", "m.gltf", "--measure=sky-view",
                                       "--grid=0.001", "--threads=1", "-o", "t.csv", "--json", NULL});
    // The file that checks the folder comes first, but is gone at once.
    for (int sightings = 0, tries = 0; sightings < 10 && tries < 30000; tries++) {
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
        sightings = has_unfinished_table() ? sightings + 1 : 0;
    }
    assert_true(has_unfinished_table());
    kill(program, SIGTERM);
    outcome o = sandbox_wait(program);
    assert_int_equal(o.status, 128 + SIGTERM);
    assert_holds(o.out, "\"interrupted\": true,\n  \"failure\": null,");
    assert_folder(".", "m.gltf t.csv ");
    assert_string_equal(text_of("t.csv"), "old");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(wrong_usage_names_the_remedy),
        SANDBOXED(a_period_has_whole_days_and_may_cross_the_new_year),
        SANDBOXED(days_follow_the_zone_or_else_the_longitude),
        SANDBOXED(numbers_have_the_fewest_digits_that_read_back),
        SANDBOXED(a_table_gives_sensors_back_in_their_own_frame),
        SANDBOXED(the_weather_gives_the_place_the_clock_and_the_period),
        SANDBOXED(the_summary_weighs_by_area_and_context_only_casts_shadows),
        SANDBOXED(a_variant_need_be_in_only_one_file),
        SANDBOXED(two_designs_share_their_sensors_and_their_context),
        SANDBOXED(names_stay_text_in_a_spreadsheet_and_on_a_terminal),
        SANDBOXED(the_terminal_gets_only_the_largest_surfaces),
        SANDBOXED(parts_join_into_the_whole),
        SANDBOXED(parts_that_share_a_name_lose_nothing),
        SANDBOXED(flags_that_change_nothing_get_a_note),
        SANDBOXED(a_log_gets_a_few_lines_of_progress),
        SANDBOXED(json_has_the_same_keys_after_a_failure),
        SANDBOXED(a_study_of_several_runs_equals_its_parts),
        SANDBOXED(a_likely_mistake_is_said_aloud),
        SANDBOXED(outputs_are_checked_before_anything_is_read),
        SANDBOXED(other_formats_get_the_name_of_a_converter),
        SANDBOXED(a_signal_leaves_the_old_table_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
