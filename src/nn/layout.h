/* Where each layer's parameters lie in one flat buffer. Layers hold only offsets, so the weights,
 * their target copy, the gradient and the optimiser's moments all share one layout. */
#pragma once

#include "base/random.h"
#include "nn/matrix.h"

enum { MAX_BLOCKS = 48, BLOCK_NAME_SIZE = 48 };

/* A matrix whose rows are `groups` runs of `width` values, each run padded. Padding starts at zero
 * and gets no gradient. */
typedef struct {
    char name[BLOCK_NAME_SIZE];
    int rows, groups, width;
    float spread; /* starts uniform within ± this */
    size_t offset;
} Block;

/* Starts as {0}. */
typedef struct {
    Block blocks[MAX_BLOCKS];
    int count;
    size_t size;    /* floats in all */
    size_t scratch; /* floats that a backward pass needs */
} Layout;

/* Adds a block called "layer.part", and gives its offset. */
size_t layout_add(Layout *layout, const char *layer, const char *part, Block block);

void layout_initialize(const Layout *layout, float *parameters, Random *random);

/* To and from [rows][groups * width], without the padding. */
void block_pack(const Block *block, const float *parameters, float *packed);
void block_unpack(const Block *block, const float *packed, float *parameters);

/* What every layer's backward pass works with. */
typedef struct {
    const float *parameters;
    float *gradient; /* added to; NULL if only the inputs' gradient is wanted */
    float *scratch;  /* [Layout.scratch] */
} Backward;
