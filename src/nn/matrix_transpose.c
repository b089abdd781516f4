#include "nn/matrix.h"

#include "base/cpu.h"

/* Written as one loop over whole rows, which compilers turn into shuffles. */
ALWAYS_INLINE void transpose_square(const float *restrict from, float *restrict to) {
    for (int i = 0; i < VECTOR_WIDTH; i++)
        for (int j = 0; j < VECTOR_WIDTH; j++)
            to[i * VECTOR_WIDTH + j] = from[j * VECTOR_WIDTH + i];
}

VECTORIZED static void transpose_squares(const float *matrix, int rows, int columns,
                                         float *transposed) {
    const ptrdiff_t length = padded(rows);
    for (ptrdiff_t row = 0; row < rows; row += VECTOR_WIDTH)
        for (ptrdiff_t column = 0; column < columns; column += VECTOR_WIDTH) {
            Vector from[VECTOR_WIDTH], to[VECTOR_WIDTH];
            for (int i = 0; i < VECTOR_WIDTH; i++)
                from[i] = row + i < rows ? *(const Vector *)(matrix + (row + i) * columns + column)
                                         : (Vector){0};
            transpose_square((const float *)from, (float *)to);
            for (int i = 0; i < VECTOR_WIDTH; i++)
                *(Vector *)(transposed + (column + i) * length + row) = to[i];
        }
}

void matrix_transpose(const float *matrix, int rows, int columns, float *transposed) {
    transpose_squares(matrix, rows, columns, transposed);
}
