#include <math.h>
#include <stdlib.h>

#include "report/readable.h"
#include "report/sheet.h"
#include "support/command.h"

static const char *const AWKWARD[] = {"<script>",  "=1+1",        "a_b%", "[x]{y}$&#^~\\|",
                                      "*é ð 中\"", "\033[2J\xff", "a--b"};

static const char *written(Format format, const char *const *names, int count) {
    Sheet sheet = {0};
    sheet_table(&sheet, "%s", names[count - 1]);
    sheet_column(&sheet, ALIGN_LEFT, "name");
    sheet_column(&sheet, ALIGN_RIGHT, "time");
    for (int i = 0; i < count; i++) {
        sheet_cell(&sheet, "%s", names[i]);
        sheet_strong(&sheet, i == 0);
        sheet_cell(&sheet, "%s", readable(SHOW_SECONDS, 2e-5 * pow(10, i)).text);
        sheet_aside(&sheet, i ? "± 10" : "± 1");
        sheet_note(&sheet, "%s", names[i]);
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    Error error;
    assert_ok(sheet_write(&sheet, format, stream, &error));
    fclose(stream);
    sheet_free(&sheet);
    const char *copy = text_of("%s", text);
    free(text);
    return copy;
}

TEST(numbers_get_a_fitting_unit_and_three_digits) {
    assert_string_equal(readable(SHOW_SECONDS, 0.4512).text, "451 ms");
    assert_string_equal(readable(SHOW_SECONDS, 43400).text, "12.1 h");
    assert_string_equal(readable(SHOW_JOULES, 1234).text, "1.23 kJ");
    assert_string_equal(readable(SHOW_SHARE, 0.2764).text, "27.6%");
    assert_string_equal(readable(SHOW_SHARE, 0.00002).text, "0.002%");
    assert_string_equal(readable(SHOW_COUNT, 1234567).text, "1,234,567");
    assert_string_equal(readable(SHOW_NUMBER, -0.01234).text, "-0.0123");
    assert_string_equal(readable(SHOW_NUMBER, 1e300).text, "1.00e291 G");
    assert_string_equal(readable(SHOW_SECONDS, NAN).text, "-");
    assert_string_equal(readable_change(-0.0724).text, "-7.2%");
    assert_string_equal(readable_margin((Scale){1e-3, "ms", 0}, 0.0001).text, "± 1");
}

TEST(plain_text_lines_up_figures_and_their_margins) {
    assert_string_equal(written(FORMAT_TABLE, (const char *[]){"中", "longer"}, 2),
                        "longer\n\n"
                        "  name             time\n"
                        "* 中       20.0 µs ± 1\n"
                        "  longer    200 µs ± 10\n"
                        "\n中\nlonger\n");
}

TEST(awkward_names_stay_text) {
    const char *markdown = written(FORMAT_MARKDOWN, AWKWARD, COUNT_OF(AWKWARD));
    assert_contains(markdown, "| **\\<script\\>** |");
    assert_contains(markdown, "\\\\\\| |");
    assert_contains(written(FORMAT_CSV, AWKWARD, COUNT_OF(AWKWARD)), "\n'=1+1,");
    assert_contains(written(FORMAT_TABLE, AWKWARD, COUNT_OF(AWKWARD)), "  ?[2J?  ");
    assert_contains(written(FORMAT_LATEX, AWKWARD, COUNT_OF(AWKWARD)), "a\\_b\\% &");
}

TEST(latex_compiles_and_fits_the_page) {
    if (shell("command -v pdflatex && kpsewhich booktabs.sty").code != 0) {
        print_message("skipped: pdflatex with booktabs is not installed\n");
        skip();
    }
    scratch_file(
        "paper.tex",
        text_of("\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n%s%s%s%s%s"
                "\\end{document}\n",
                written(FORMAT_LATEX, AWKWARD, COUNT_OF(AWKWARD)),
                skedge_ok("compare pool --set workload.tasks=2000 --format latex --policies "
                          "two-choices,earliest-finish,central-sjf"),
                skedge_ok("compare edge --set workload.duration=1 --format latex --policies "
                          "local,earliest-finish"),
                skedge_ok("run cloud --policy random --timing --format latex"),
                skedge_ok("sweep poisson --set workload.tasks=500 --vary workload.load=0.5,0.9 "
                          "--out 'a_b%%' --format latex")));
    Ran ran = shell("pdflatex -halt-on-error -interaction=nonstopmode paper.tex >log; "
                    "grep -A4 '^!\\|Overfull' log; test -s paper.pdf");
    assert_string_equal(ran.out, "");
    assert_int_equal(ran.code, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_get_a_fitting_unit_and_three_digits),
        cmocka_unit_test(plain_text_lines_up_figures_and_their_margins),
        cmocka_unit_test(awkward_names_stay_text),
        cmocka_unit_test(latex_compiles_and_fits_the_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
