/* The matrix product for one size of register. matrix_product.c includes it once for each, with
 * LANES (floats in a register), NAMED (makes a name unique) and TARGET defined. Cloning would not
 * do: a vector wider than the machine's is kept in memory, at thirty times the cost. */

typedef float NAMED(Floats) __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int NAMED(Mask) __attribute__((vector_size(LANES * 4)));

/* `height` rows by `width` registers, both constants, so that the sums never leave them. */
TARGET ALWAYS_INLINE void NAMED(tile)(const Product *p, int row, int column, int height,
                                      int width) {
    typedef NAMED(Floats) Floats;
    typedef NAMED(Mask) Mask;
    const Floats zero = {0};
    const ptrdiff_t columns = p->columns, corner = row * columns + column;
    const float *start = p->accumulate ? p->result + row * columns : p->bias;
    const ptrdiff_t start_stride = p->accumulate ? columns : 0;
    Floats sum[TALLEST][WIDEST];
    EACH(i, height) {
        EACH(j, width) {
            sum[i][j] = p->accumulate || p->bias
                            ? ((const Floats *)(start + i * start_stride + column))[j]
                            : zero;
        }
    }

    const float *left = p->left + row * p->row_stride, *right = p->right + column;
    for (int k = p->depth; k > 0; k--, left += p->depth_stride, right += columns) {
        EACH(i, height) {
            EACH(j, width) {
                sum[i][j] += left[i * p->row_stride] * ((const Floats *)right)[j];
            }
        }
    }

    EACH(i, height) {
        EACH(j, width) {
            Mask value = (Mask)sum[i][j];
            if (p->rectify)
                value &= ~(sum[i][j] < zero);
            else if (p->gate)
                value &= ((const Floats *)(p->gate + corner + i * columns))[j] > zero;
            ((Floats *)(p->result + corner + i * columns))[j] = (Floats)value;
        }
    }
}

/* Tiles a strip of columns from `row` down, as far as whole tiles go. Returns the row reached. */
TARGET ALWAYS_INLINE int NAMED(tiles)(const Product *p, int row, int column, int height,
                                      int width) {
    for (; row + height <= p->rows; row += height)
        NAMED(tile)(p, row, column, height, width);
    return row;
}

/* Twelve sums fit the registers, and it takes eight to keep two FMA units busy. Returns the column
 * reached. */
TARGET ALWAYS_INLINE int NAMED(strip)(const Product *p, int column, int width) {
    int row = 0;
    if (width == 1)
        row = NAMED(tiles)(p, row, column, TALLEST, width);
    if (width <= 3)
        row = NAMED(tiles)(p, row, column, 4, width);
    row = NAMED(tiles)(p, row, column, 2, width);
    NAMED(tiles)(p, row, column, 1, width);
    return column + width * LANES;
}

TARGET static void NAMED(multiply)(const Product *product) {
    const Product p = *product; /* a copy, which the stores cannot alias */
    const bool flat = p.rows < 4;
    for (int column = 0; column < p.columns;) {
        int remaining = (p.columns - column) / LANES;
        if (flat && remaining >= WIDEST)
            column = NAMED(strip)(&p, column, WIDEST);
        else if (flat && remaining == 4)
            column = NAMED(strip)(&p, column, 4);
        else if (remaining == 2 || remaining == 4)
            column = NAMED(strip)(&p, column, 2);
        else if (remaining >= 3)
            column = NAMED(strip)(&p, column, 3);
        else
            column = NAMED(strip)(&p, column, 1);
    }
}

#undef LANES
#undef NAMED
#undef TARGET
