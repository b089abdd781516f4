#include <math.h>
#include <stdlib.h>

#include "base/csv.h"
#include "base/memory.h"
#include "support/check.h"

TEST(text_stays_text_and_numbers_keep_every_digit) {
    const char *fields[] = {"plain", NULL, "=1+1", "-1.5", "-x", "@a,b", "say \"hi\"\n", "a;b"};
    char *text = NULL;
    size_t size = 0;
    Csv csv = {.stream = open_memstream(&text, &size)};
    for (int i = 0; i < COUNT_OF(fields); i++)
        csv_text(&csv, fields[i]);
    csv_end_row(&csv);
    csv_number(&csv, NAN);
    csv_number(&csv, 0.1 + 0.2);
    csv_time(&csv, 1700000000, 1e-7);
    csv_end_row(&csv);
    fclose(csv.stream);
    assert_string_equal(text, "plain,,'=1+1,-1.5,'-x,\"'@a,b\",\"say \"\"hi\"\"\n\",\"a;b\"\n"
                              ",0.30000000000000004,1700000000.0000001\n");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text_and_numbers_keep_every_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
