/* Building one tree of settings from layers: files that extend each other, then options. */
#pragma once

#include "input/settings.h"

/* What some layers come to, with their aliases expanded. */
typedef struct {
    size_t bytes, values;
} LayerSize;

/* Where a layer's text came from. */
typedef struct {
    const char *name; /* for messages; it must live as long as the tree */
    const char *path; /* of the layer's root within the whole tree, or NULL */
    short number;
    bool is_file;
    bool is_option;       /* its lines are not counted */
    bool lists_hold_null; /* as the values of a sweep may */
    LayerSize *shared;    /* of the layers that share its limits, to which it is added; or NULL */
} Layer;

/* Unlike settings_parse, keeps each null as a scalar without text, since it removes a key of the
 * layers below. An empty text is a null. */
Status layer_parse(const char *text, size_t length, const Layer *layer, Arena *arena,
                   Setting **root, Error *error);

static inline bool setting_is_null(const Setting *setting) {
    return setting->kind == SETTING_SCALAR && !setting->text;
}

/* The path of an item in the map or list at `parent`: by `key`, or if that is NULL, by `index`. */
const char *setting_item_path(const char *parent, const char *key, int index, Arena *arena);

/* Lays the map `layer` over the map `base`, key by key. */
Status layer_merge(Setting *base, Setting *layer, Arena *arena, Error *error);

/* Applies "a.b.c=VALUE" to the map `root`. */
Status layer_override(Setting *root, const char *assignment, short number, Arena *arena,
                      Error *error);

/* Takes the nulls out of a tree, once all its layers are in. */
void layers_finish(Setting *root);

/* setting_find, for the tree's owner. */
Setting *setting_child(const Setting *map, const char *key);

/* Adds `item` to the map, in place of any with its key. False if memory runs out. */
bool setting_put(Setting *map, Setting *item, Arena *arena);

/* Does nothing if `map` is NULL or lacks the key. */
void setting_remove(Setting *map, const char *key);
