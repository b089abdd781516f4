/* The values of a sweep's --vary options, one to a line. */
#include "fuzz.h"
#include "study/grid.h"

/* A range may rightly have millions of values, which take gigabytes under the sanitizers. That
 * needs a number of three digits or more, or a small exponent. */
static bool may_be_large(const char *text) {
    for (const char *c = text; *c; c++) {
        bool is_exponent = c > text && strchr("0123456789.", c[-1]) && (*c | 0x20) == 'e';
        if (strspn(c, "0123456789") > 2 ||
            (is_exponent && strspn(c + 1, "+-0") + 1 >= strspn(c + 1, "+-0123456789")))
            return true;
    }
    return false;
}

static void read_grid(char *rest) {
    const char *varied[MAX_VARIED + 1], *values[MAX_VARIED];
    int count = 0;
    while (rest && count < COUNT_OF(varied))
        varied[count++] = strsep(&rest, "\n");
    Arena arena = {0};
    Grid grid;
    Error error;
    Status status = grid_read(&grid, varied, count, &arena, &error);
    fuzz_require(status != STATUS_FAILED);
    if (status == STATUS_OK)
        grid_cell(&grid, grid.cell_count - 1, values);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_text(data, size);
    if (!may_be_large(text))
        read_grid(text);
    free(text);
    return 0;
}
