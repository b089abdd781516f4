/* A sweep's folder, made in the working folder: its manifest, its index and one cell, with a form
 * feed between them. */
#include <sys/stat.h>

#include "fuzz.h"
#include "report/sweep_report.h"

static const char *const FILES[] = {"sweep/manifest.json", "sweep/index.jsonl",
                                    "sweep/cells/55/55b5a3d0f2c96e3d4b46334489572412.json"};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    mkdir("sweep", 0777);
    mkdir("sweep/cells", 0777);
    mkdir("sweep/cells/55", 0777);
    char *text = fuzz_text(data, size), *rest = text;
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) {
        unlink(FILES[i]);
        FILE *file = fopen(FILES[i], "w");
        fuzz_require(file && fputs(rest ? strsep(&rest, "\f") : "", file) >= 0 &&
                     fclose(file) == 0);
    }
    free(text);
    Error error;
    FILE *nowhere = fopen("/dev/null", "w");
    for (Format format = FORMAT_TABLE; format <= FORMAT_LATEX; format++)
        (void)sweep_write("sweep", format, false, nowhere, &error);
    fclose(nowhere);
    (void)sweep_report("sweep", "report.html", &error);
    return 0;
}
