/* Help, the man page and shell completion. */
#include <string.h>

#include "support/command.h"

TEST(each_command_has_help_with_an_example_that_runs) {
    shell("ln -s '" SOURCE_DIR "/examples' .");
    const char *overview = skedge_ok("--help"), *line = strstr(overview, "Commands:\n");
    for (line = strchr(line, '\n') + 1; *line == ' '; line = strchr(line, '\n') + 1) {
        const char *name = text_of("%.*s", (int)strcspn(line + 2, " "), line + 2);
        if (!*name)
            continue;
        const char *help = skedge_ok("%s --help", name), *example = strstr(help, "\nExample:\n");
        assert_string_equal(help, skedge_ok("help %s", name));
        assert_contains(example, text_of("skedge %s", name));
        Ran ran = shell("%s", example + strlen("\nExample:\n"));
        if (ran.code != 0)
            fail_msg("%s%s", example, ran.err);
        assert_contains(file_content(SOURCE_DIR "/docs/commands.md", NULL), text_of("`%s`", name));
    }
}

TEST(the_man_page_sets_without_warnings_and_has_every_option) {
    if (shell("command -v groff").code != 0) {
        print_message("skipped: groff is not installed\n");
        skip();
    }
    Ran page = shell("skedge manual | groff -man -ww -Tascii -P-cbou");
    assert_string_equal(page.err, "");
    assert_contains(page.out, "skedge sweep SCENARIO --vary KEY=VALUES --out DIR");
    for (const char *at = skedge_ok("train --help"); (at = strstr(at + 1, "\n  --"));)
        if (strncmp(at + 3, "--help", 6) != 0)
            assert_contains(page.out, text_of("%.*s", (int)strcspn(at + 3, " \n"), at + 3));
}

static const char *completions(const char *words) {
    scratch_file("complete.sh", text_of("source <(skedge completion)\nCOMP_WORDS=(skedge %s)\n"
                                        "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                                        "_skedge; printf '%%s|' \"${COMPREPLY[@]}\"",
                                        words));
    return shell("bash complete.sh").out;
}

TEST(bash_completes_commands_options_and_their_values) {
    scratch_file("my log.txt", "");
    assert_string_equal(completions("swe"), "sweep|");
    assert_string_equal(completions("compare pool --train"), "--train-seeds|");
    assert_string_equal(completions("compare edge-d"), "edge-direct|");
    assert_string_equal(completions("compare pool --policies random,earl"),
                        "random,earliest-finish|");
    assert_string_equal(completions("run pool --format = mark"), "markdown|");
    assert_string_equal(completions("run pool --trace my"), "my log.txt|");
    assert_string_equal(completions("run pool --trace 'my\\ l'"), "my log.txt|");
    assert_string_equal(completions("run pool --trace '\"my l'"), "my log.txt|");
    assert_string_equal(completions("run pool --policy ranker-"), "ranker-general|");
    assert_string_equal(completions("run pool --seed my"), "|");
    assert_string_equal(completions("list me"), "metrics|");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_command_has_help_with_an_example_that_runs),
        cmocka_unit_test(the_man_page_sets_without_warnings_and_has_every_option),
        cmocka_unit_test(bash_completes_commands_options_and_their_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
