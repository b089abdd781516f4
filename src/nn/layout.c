#include "nn/layout.h"

#include <stdio.h>
#include <string.h>

static size_t runs_of(const Block *block) {
    return (size_t)block->rows * block->groups;
}

size_t layout_add(Layout *layout, const char *layer, const char *part, Block block) {
    snprintf(block.name, sizeof block.name, "%s.%s", layer, part);
    block.offset = layout->size;
    layout->blocks[layout->count++] = block;
    layout->size += runs_of(&block) * padded(block.width);
    size_t transposed = (size_t)padded(block.rows) * block.groups * padded(block.width);
    if (transposed > layout->scratch)
        layout->scratch = transposed;
    return block.offset;
}

void layout_initialize(const Layout *layout, float *parameters, Random *random) {
    memset(parameters, 0, layout->size * sizeof *parameters);
    for (const Block *block = layout->blocks; block < layout->blocks + layout->count; block++)
        for (size_t run = 0; block->spread > 0 && run < runs_of(block); run++)
            for (int i = 0; i < block->width; i++)
                parameters[block->offset + run * padded(block->width) + i] =
                    block->spread * (float)(2 * random_uniform(random) - 1);
}

void block_pack(const Block *block, const float *parameters, float *packed) {
    for (size_t run = 0; run < runs_of(block); run++)
        memcpy(packed + run * block->width, parameters + block->offset + run * padded(block->width),
               block->width * sizeof *packed);
}

void block_unpack(const Block *block, const float *packed, float *parameters) {
    for (size_t run = 0; run < runs_of(block); run++)
        memcpy(parameters + block->offset + run * padded(block->width), packed + run * block->width,
               block->width * sizeof *packed);
}
