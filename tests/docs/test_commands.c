/* Runs every command that the README and the manual show. */
#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "support/command.h"

static void run_block(const char *page, const char *folder, const char *fence, const char *body) {
    const char *name = strchr(fence, ' ');
    if (!strcmp(fence, "sh") || (!strcmp(fence, "sh slow") && getenv("SKEDGE_TEST_SLOW"))) {
        if (strstr(body, "../shared") && !getenv("SKEDGE_TEST_DATA")) {
            print_message("%s: skipped a block that needs SKEDGE_TEST_DATA\n", page);
            return;
        }
        Ran ran = shell("cd %s/work && sh -e %s", folder, scratch_file("block.sh", body));
        if (ran.code)
            fail_msg("%s: exit %d from\n%s%s", page, ran.code, body, ran.err);
    } else if (name && strchr(name, '.')) {
        scratch_file(text_of("%s/work/%s", folder, name + 1), body);
    }
}

static void page_runs(void **state) {
    const char *path = *state, *page = strrchr(path, '/') + 1, *data = getenv("SKEDGE_TEST_DATA");
    const char *folder = text_of("page-%s", page);
    assert_int_equal(
        shell("mkdir -p %s/work && cd %s && cp -r '%s/examples' '%s/scenarios' work && "
              "ln -s '%s' work/build && ln -s '%s' shared",
              folder, folder, SOURCE_DIR, SOURCE_DIR, PROGRAM_DIR, data ? data : "none")
            .code,
        0);
    for (const char *at = file_content(path, NULL); (at = strstr(at, "\n```"));) {
        const char *fence = at + 4, *body = strchr(fence, '\n'),
                   *end = body ? strstr(body, "\n```") : NULL;
        if (!end) {
            fail_msg("%s: a block is never closed", page);
            return;
        }
        run_block(page, folder, text_of("%.*s", (int)(body - fence), fence),
                  text_of("%.*s", (int)(end - body), body + 1));
        at = end + 4;
    }
}

int main(int argc, char **argv) {
    enum { MOST_PAGES = 64 };
    glob_t pages;
    if (glob(SOURCE_DIR "/{README.md,docs/*.md}", GLOB_BRACE, NULL, &pages) ||
        pages.gl_pathc > MOST_PAGES)
        return 1;
    struct CMUnitTest tests[MOST_PAGES];
    for (size_t i = 0; i < pages.gl_pathc; i++)
        tests[i] = (struct CMUnitTest){strrchr(pages.gl_pathv[i], '/') + 1, page_runs, NULL, NULL,
                                       pages.gl_pathv[i]};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failed = _cmocka_run_group_tests("docs", tests, pages.gl_pathc, NULL, NULL);
    globfree(&pages);
    return failed;
}
