#include "base/output_file.h"

#include <sys/resource.h>

#include "support/check.h"

TEST(a_wrong_path_is_bad_input_and_a_lack_of_resources_is_a_failure) {
    Error error;
    OutputFile file;
    assert_refused(output_open(&file, scratch_path("no/folder"), &error), "cannot be written");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}), 0);
    Status status = output_open(&file, scratch_path("file"), &error);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(status, STATUS_FAILED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_path_is_bad_input_and_a_lack_of_resources_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
