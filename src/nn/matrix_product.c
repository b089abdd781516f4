/* The networks here are so small that a BLAS spends its time packing and dispatching. This kernel
 * reads its operands where they lie; bench/run_learning.sh times whole updates both ways. */
#include "nn/matrix.h"

#include "base/cpu.h"

typedef int Mask __attribute__((vector_size(sizeof(Vector))));

enum { TALLEST = 8, WIDEST = 6 };

#define EACH(index, count)                                                                         \
    _Pragma("GCC unroll 8") for (ptrdiff_t index = 0; index < (count); index++)

/* `height` rows by `width` vectors, both constants, so that the sums stay in registers. */
ALWAYS_INLINE void tile(const Product *p, int row, int column, int height, int width) {
    const Vector zero = {0};
    const ptrdiff_t columns = p->columns, corner = row * columns + column;
    const float *start = p->accumulate ? p->result + row * columns : p->bias;
    const ptrdiff_t start_stride = p->accumulate ? columns : 0;
    Vector sum[TALLEST][WIDEST];
    EACH(i, height) {
        EACH(j, width) {
            sum[i][j] = p->accumulate || p->bias
                            ? ((const Vector *)(start + i * start_stride + column))[j]
                            : zero;
        }
    }

    const float *left = p->left + row * p->row_stride, *right = p->right + column;
    for (int k = p->depth; k > 0; k--, left += p->depth_stride, right += columns) {
        EACH(i, height) {
            EACH(j, width) {
                sum[i][j] += left[i * p->row_stride] * ((const Vector *)right)[j];
            }
        }
    }

    EACH(i, height) {
        EACH(j, width) {
            Mask value = (Mask)sum[i][j];
            if (p->rectify)
                value &= ~(sum[i][j] < zero);
            else if (p->gate)
                value &= ((const Vector *)(p->gate + corner + i * columns))[j] > zero;
            ((Vector *)(p->result + corner + i * columns))[j] = (Vector)value;
        }
    }
}

/* Tiles a strip of columns from `row` down, as far as whole tiles go. Returns the row reached. */
ALWAYS_INLINE int tiles(const Product *p, int row, int column, int height, int width) {
    for (; row + height <= p->rows; row += height)
        tile(p, row, column, height, width);
    return row;
}

/* Twelve sums fit the registers, and it takes eight to keep two FMA units busy. */
ALWAYS_INLINE void strip(const Product *p, int column, int width) {
    int row = 0;
    if (width == 1)
        row = tiles(p, row, column, TALLEST, width);
    if (width <= 3)
        row = tiles(p, row, column, 4, width);
    row = tiles(p, row, column, 2, width);
    tiles(p, row, column, 1, width);
}

VECTORIZED static void multiply(const Product *product) {
    const Product p = *product; /* a copy, which the stores cannot alias */
    const bool flat = p.rows < 4;
    for (int column = 0, width; column < p.columns; column += width * VECTOR_WIDTH) {
        int remaining = (p.columns - column) / VECTOR_WIDTH;
        if (flat && remaining >= WIDEST)
            strip(&p, column, width = WIDEST);
        else if (flat && remaining == 4)
            strip(&p, column, width = 4);
        else if (remaining == 2 || remaining == 4)
            strip(&p, column, width = 2);
        else if (remaining >= 3)
            strip(&p, column, width = 3);
        else
            strip(&p, column, width = 1);
    }
}

void matrix_product(const Product *product) {
    multiply(product);
}
