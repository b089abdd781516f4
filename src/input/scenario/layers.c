/* A scenario's tree: the files that it extends, its own text, then the overrides. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/whole_file.h"
#include "input/scenario/reader.h"

enum { FORMAT_VERSION = 1, MAX_FILES = 32, MAX_OVERRIDES = 10000 };

/* The files read so far. Each extends the next, which lies in the layer below it. */
typedef struct {
    int count;
    size_t bytes;
    LayerSize expanded;
    Setting *root[MAX_FILES];
    struct stat identity[MAX_FILES]; /* zero for what is not a file */
} Chain;

static Status check_version(Reader *reader, const Setting *root) {
    static const Field VERSION = {"version", FIELD_INT, .min = 1};
    const Setting *setting = setting_find(root, "version");
    int version = FORMAT_VERSION;
    if (setting && !setting_is_null(setting))
        TRY(setting_read_field(setting, &VERSION, &version, reader->error));
    if (version > FORMAT_VERSION)
        return setting_error(reader->error, setting,
                             "this scenario has format version %d, and skedge " SKEDGE_VERSION
                             " reads up to version %d; use a newer skedge",
                             version, FORMAT_VERSION);
    return STATUS_OK;
}

static Status add_text(Reader *reader, Chain *chain, const char *text, size_t length, Layer layer) {
    if (!layer.name)
        return error_memory(reader->error);
    chain->bytes += length;
    if (chain->bytes > MAX_SETTINGS_BYTES)
        return error_at(reader->error, layer.name, 0,
                        "a scenario may be at most %d MB, with all that it extends",
                        MAX_SETTINGS_BYTES >> 20);
    layer.number = (short)(MAX_FILES - chain->count);
    layer.shared = &chain->expanded;
    Setting *root = NULL;
    TRY(layer_parse(text, length, &layer, reader->arena, &root, reader->error));
    if (root->kind != SETTING_MAP)
        return setting_error(reader->error, root,
                             "%s; a scenario is a YAML map with keys such as 'nodes' and "
                             "'workload', or 'extends: pool'",
                             setting_is_null(root) ? "the file is empty" : "this is no scenario");
    chain->root[chain->count++] = root;
    return check_version(reader, root);
}

static Status refuse_missing(Reader *reader, const char *name, const char *path,
                             const Setting *extends) {
    const char *file = extends ? extends->file : NULL;
    long line = extends ? extends->line : 0;
    if (errno != ENOENT || strpbrk(name, "./"))
        return error_at(reader->error, file, line, "cannot open the scenario %s: %s", path,
                        strerror(errno));
    (void)error_at(reader->error, file, line, "no file or built-in scenario is called '%s'", name);
    names_suggest(scenario_builtins(), name, reader->error);
    return STATUS_BAD_INPUT;
}

/* Adds the scenario called `name`, which is the one asked for or the value of `extends`. */
static Status add_named(Reader *reader, Chain *chain, const char *name, const Setting *extends) {
    const char *builtin = builtin_text(name);
    if (builtin)
        return add_text(reader, chain, builtin, strlen(builtin),
                        (Layer){.name = arena_printf(reader->arena, "built-in %s", name)});
    const char *path = extends ? setting_file_path(extends, reader->arena) : name;
    if (!path)
        return error_memory(reader->error);
    struct stat *identity = &chain->identity[chain->count];
    if (stat(path, identity) != 0)
        return refuse_missing(reader, name, path, extends);
    for (int i = 0; extends && i < chain->count; i++)
        if (chain->identity[i].st_ino == identity->st_ino &&
            chain->identity[i].st_dev == identity->st_dev)
            return setting_error(reader->error, extends,
                                 "'extends: %s' makes a cycle: %s already builds on this file",
                                 name, path);
    reader->scenario->files[reader->scenario->file_count++] = path;
    char *text = NULL;
    size_t length = 0;
    TRY(whole_file_read(path, MAX_SETTINGS_BYTES, "a scenario", &text, &length, reader->error));
    Status status = add_text(reader, chain, text, length, (Layer){.name = path, .is_file = true});
    free(text);
    return status;
}

static Status read_chain(Reader *reader, Chain *chain) {
    const char *text = reader->request->text;
    if (text)
        TRY(add_text(reader, chain, text, strlen(text), (Layer){.name = reader->scenario->name}));
    else
        TRY(add_named(reader, chain, reader->scenario->name, NULL));
    for (;;) {
        Setting *last = chain->root[chain->count - 1];
        const Setting *extends = setting_find(last, "extends");
        setting_remove(last, "extends");
        if (!extends || setting_is_null(extends))
            return STATUS_OK;
        if (extends->kind != SETTING_SCALAR)
            return setting_error(reader->error, extends,
                                 "extends must be one built-in scenario or one path");
        if (chain->count == MAX_FILES)
            return setting_error(reader->error, extends, "extends goes more than %d files deep",
                                 MAX_FILES);
        TRY(add_named(reader, chain, extends->text, extends));
    }
}

Status read_layers(Reader *reader) {
    Chain chain = {0};
    if (!(reader->scenario->files = ARENA_NEW(reader->arena, const char *, MAX_FILES)))
        return error_memory(reader->error);
    TRY(read_chain(reader, &chain));
    Setting *root = reader->root = chain.root[chain.count - 1];
    for (int i = chain.count - 2; i >= 0; i--)
        TRY(layer_merge(root, chain.root[i], reader->arena, reader->error));

    const ScenarioRequest *request = reader->request;
    if (request->override_count > MAX_OVERRIDES)
        return error_input(reader->error, "at most %d keys can be set by option; use a file",
                           MAX_OVERRIDES);
    for (int i = 0; i < request->override_count; i++)
        TRY(layer_override(root, request->overrides[i], (short)(MAX_FILES + 1 + i), reader->arena,
                           reader->error));
    layers_finish(root);
    const Setting *extends = setting_find(root, "extends");
    if (extends)
        return setting_error(reader->error, extends, "extends can only be given in a file");
    return check_version(reader, root);
}
