/* Matrices are row-major floats, each row padded with zeros to a whole number of vectors. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { VECTOR_WIDTH = 8 };

typedef float Vector __attribute__((vector_size(VECTOR_WIDTH * 4), aligned(4), may_alias));

static inline int padded(int width) {
    return (width + VECTOR_WIDTH - 1) & -VECTOR_WIDTH;
}

/* result = start + left × right, with the activation fused. */
typedef struct {
    int rows, depth;
    int columns; /* padded; the row length of every matrix here but `left` */
    /* Entry (i, k) is left[i * row_stride + k * depth_stride], so it may be transposed. */
    const float *left;
    ptrdiff_t row_stride, depth_stride;
    const float *right; /* [depth][columns] */
    const float *bias;  /* [columns] where each row starts, or NULL */
    bool accumulate;    /* start from what `result` holds instead */
    bool rectify;       /* negative results become 0 */
    const float *gate;  /* [rows][columns] or NULL: results become 0 where it is not positive */
    float *result;      /* [rows][columns] */
} Product;

void matrix_product(const Product *product);

/* What it does on a processor without AVX2, so that any machine can test that. */
void matrix_product_baseline(const Product *product);

/* From [rows][columns] to [columns][padded(rows)]; `columns` is padded. */
void matrix_transpose(const float *matrix, int rows, int columns, float *transposed);
