/* The networks here are so small that a BLAS spends its time packing and dispatching. This kernel
 * reads its operands where they lie; bench/run_learning.sh times whole updates both ways. */
#include "nn/matrix.h"

#include "base/cpu.h"

typedef int Mask __attribute__((vector_size(sizeof(Vector))));

enum { TALLEST = 4, WIDEST = 6 };

#define UNROLLED _Pragma("GCC unroll 6")

/* `height` rows by `width` vectors, both constants, so that the sums stay in registers. */
ALWAYS_INLINE void tile(const Product *p, int row, int column, int height, int width) {
    const Vector zero = {0};
    const ptrdiff_t columns = p->columns, corner = row * columns + column;
    const float *start = p->accumulate ? p->result + corner : p->bias ? p->bias + column : NULL;
    const ptrdiff_t start_stride = p->accumulate ? columns : 0;
    Vector sum[TALLEST][WIDEST];
    UNROLLED for (int i = 0; i < height; i++) {
        UNROLLED for (int j = 0; j < width; j++) sum[i][j] =
            start ? ((const Vector *)(start + i * start_stride))[j] : zero;
    }

    const float *left = p->left + row * p->row_stride, *right = p->right + column;
    for (int k = p->depth; k > 0; k--, left += p->depth_stride, right += columns) {
        UNROLLED for (int i = 0; i < height; i++) {
            UNROLLED for (int j = 0; j < width; j++) sum[i][j] +=
                left[i * p->row_stride] * ((const Vector *)right)[j];
        }
    }

    UNROLLED for (int i = 0; i < height; i++) {
        UNROLLED for (int j = 0; j < width; j++) {
            Mask value = (Mask)sum[i][j];
            if (p->rectify)
                value &= ~(sum[i][j] < zero);
            else if (p->gate)
                value &= ((const Vector *)(p->gate + corner + i * columns))[j] > zero;
            ((Vector *)(p->result + corner + i * columns))[j] = (Vector)value;
        }
    }
}

/* Covers rows `first` to `end`. Twelve sums fit the registers, and eight keep two FMA units busy.
 */
ALWAYS_INLINE void band(const Product *p, int first, int end, int height) {
    for (int column = 0, width; first < end && column < p->columns;
         column += width * VECTOR_WIDTH) {
        int remaining = (p->columns - column) / VECTOR_WIDTH;
        if (height == TALLEST)
            width = remaining == 4 ? 2 : remaining < 3 ? remaining : 3;
        else
            width = remaining >= WIDEST ? WIDEST : remaining == 5 ? 3 : remaining;
#define TILES(constant)                                                                            \
    for (int row = first; width == (constant) && row < end; row += height)                         \
    tile(p, row, column, height, constant)
        TILES(1);
        TILES(2);
        TILES(3);
        if (height < TALLEST) {
            TILES(4);
            TILES(WIDEST);
        }
    }
}

VECTORIZED static void multiply(const Product *product) {
    const Product p = *product; /* a copy, which the stores cannot alias */
    int fours = p.rows & -TALLEST, twos = p.rows & -2;
    band(&p, 0, fours, TALLEST);
    band(&p, fours, twos, 2);
    band(&p, twos, p.rows, 1);
}

void matrix_product(const Product *product) {
    multiply(product);
}
