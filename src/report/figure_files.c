#include "report/figure_files.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output_file.h"
#include "study/sweep_folder.h"

static Status save_text(Path path, const char *text, Error *error) {
    OutputFile file;
    TRY(output_open(&file, path.text, error));
    fputs(text, file.stream);
    return output_close(&file, STATUS_OK, error);
}

Status figures_save(const SavedFigure *figures, size_t count, const char *folder, Error *error) {
    if (count > 0 && mkdir(folder, 0777) != 0 && errno != EEXIST)
        return error_failed(error, "%s: could not be made: %s", folder, strerror(errno));
    for (size_t i = 0; i < count; i++) {
        TRY(save_text(path_of("%s/%s.svg", folder, figures[i].name), figures[i].svg, error));
        TRY(save_text(path_of("%s/%s.csv", folder, figures[i].name), figures[i].csv, error));
    }
    return STATUS_OK;
}

bool file_starts_with(const char *path, const char *text) {
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    while (*text && getc(file) == (unsigned char)*text)
        text++;
    fclose(file);
    return !*text;
}

static bool is_among(const SavedFigure *figures, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(figures[i].name, name) == 0)
            return true;
    return false;
}

void figures_remove_others(const SavedFigure *figures, size_t count, const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (fnmatch("*.svg", entry->d_name, 0) != 0)
            continue;
        Path name = path_of("%.*s", (int)(strlen(entry->d_name) - strlen(".svg")), entry->d_name);
        Path svg = path_of("%s/%s", folder, entry->d_name);
        if (is_among(figures, count, name.text) ||
            !file_starts_with(svg.text, path_of(FIGURE_OPENING, name.text).text))
            continue;
        unlink(path_of("%s/%s.csv", folder, name.text).text);
        unlink(svg.text);
    }
    closedir(listing);
}
