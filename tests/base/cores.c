// The count of cores follows the process's affinity and its control groups' quotas.
// NOLINTNEXTLINE(bugprone-reserved-identifier): sched_setaffinity is an extension
#define _GNU_SOURCE

#include "base/threads.h"
#include "cli/sandbox.h"

#include <sched.h>

static uint32_t limit_for(const char *membership) {
    write_text("membership", membership);
    return gn_cgroup_core_limit("membership", "groups");
}

TEST(the_tightest_quota_along_the_path_counts_and_is_rounded_up) {
    assert_succeeds(RUN("mkdir", "-p", "groups/pod/box", "groups/other"));
    write_text("groups/other/cpu.max", "100000 100000\n");
    write_text("groups/pod/box/cpu.max", "max 100000\n");
    assert_int_equal(limit_for("0::/pod/box\n"), UINT32_MAX);
    write_text("groups/cpu.max", "800000 100000\n");
    assert_int_equal(limit_for("0::/pod/box\n"), 8);
    assert_int_equal(limit_for("0::/\n"), 8);
    write_text("groups/pod/cpu.max", "200001 50000\n");
    assert_int_equal(limit_for("0::/pod/box\n"), 5);
    write_text("groups/pod/box/cpu.max", "600000 100000\n");
    assert_int_equal(limit_for("0::/pod/box\n"), 5);
    write_text("groups/pod/box/cpu.max", "1000 100000\n");
    assert_int_equal(limit_for("0::/pod/box"), 1);
}

TEST(version_1_takes_the_group_of_the_cpu_controller) {
    assert_succeeds(RUN("mkdir", "-p", "groups/cpu/job"));
    write_text("groups/cpu/cpu.cfs_quota_us", "-1\n");
    write_text("groups/cpu/cpu.cfs_period_us", "100000\n");
    write_text("groups/cpu/job/cpu.cfs_quota_us", "250000\n");
    write_text("groups/cpu/job/cpu.cfs_period_us", "100000\n");
    assert_int_equal(limit_for("5:cpuset:/\n4:cpuacct,cpu:/job\n0::/\n"), 3);
    assert_int_equal(limit_for("5:cpuset:/job\n4:cpu,cpuacct:/\n0::/job\n"), UINT32_MAX);
    // Docker mounts the container's group as the root, and reports the host's path.
    write_text("groups/cpu/cpu.cfs_quota_us", "400000\n");
    assert_int_equal(limit_for("4:cpu,cpuacct:/docker/0123abcd\n"), 4);
}

TEST(files_that_make_no_sense_set_no_limit) {
    assert_int_equal(gn_cgroup_core_limit("absent", "groups"), UINT32_MAX);
    assert_succeeds(RUN("mkdir", "groups"));
    const char *quotas[] = {"", "100000", "100000 0", "0 100000", "-5 -5", "99999999999999999999999 1"};
    for (size_t i = 0; i < sizeof quotas / sizeof *quotas; i++) {
        write_text("groups/cpu.max", quotas[i]);
        assert_int_equal(limit_for("\nwords\n1:\n0::/\n"), UINT32_MAX);
    }
}

TEST(the_count_follows_the_affinity_unless_one_is_given) {
    uint32_t machine = gn_machine_core_count();
    cpu_set_t before, one;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(gn_thread_count(0), 1);
    assert_int_equal(gn_thread_count(300), 300);
    assert_int_equal(gn_thread_count(UINT32_MAX), MAX_THREADS);
    assert_int_equal(gn_machine_core_count(), machine);
    assert_int_equal(sched_setaffinity(0, sizeof before, &before), 0);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_tightest_quota_along_the_path_counts_and_is_rounded_up),
        SANDBOXED(version_1_takes_the_group_of_the_cpu_controller),
        SANDBOXED(files_that_make_no_sense_set_no_limit),
        cmocka_unit_test(the_count_follows_the_affinity_unless_one_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
