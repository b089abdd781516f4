/* matrix_product on a CBLAS. Linked in place of the product's own, it shows what that one gains. */
#include <cblas.h>
#include <string.h>

#include "base/cpu.h"
#include "nn/matrix.h"

VECTORIZED static void keep_where_positive(const float *gate, float *result, size_t count) {
    for (size_t i = 0; i < count; i++)
        result[i] = gate[i] > 0 ? result[i] : 0;
}

VECTORIZED static void add_rows(const float *rows, int count, int columns, float *restrict sum) {
    for (ptrdiff_t row = 0; row < count; row++)
        for (int column = 0; column < columns; column++)
            sum[column] += rows[row * columns + column];
}

void matrix_product(const Product *p) {
    for (ptrdiff_t row = 0; p->bias && row < p->rows; row++)
        memcpy(p->result + row * p->columns, p->bias, p->columns * sizeof(float));
    const float keep = p->bias || p->accumulate ? 1 : 0;
    const bool transposed = p->depth_stride != 1;
    if (p->depth_stride == 0)
        add_rows(p->right, p->depth, p->columns, p->result);
    else if (p->rows == 1)
        cblas_sgemv(CblasRowMajor, CblasTrans, p->depth, p->columns, 1, p->right, p->columns,
                    p->left, (int)p->depth_stride, keep, p->result, 1);
    else
        cblas_sgemm(CblasRowMajor, transposed ? CblasTrans : CblasNoTrans, CblasNoTrans, p->rows,
                    p->columns, p->depth, 1, p->left,
                    (int)(transposed ? p->depth_stride : p->row_stride), p->right, p->columns, keep,
                    p->result, p->columns);
    if (p->rectify)
        keep_where_positive(p->result, p->result, (size_t)p->rows * p->columns);
    else if (p->gate)
        keep_where_positive(p->gate, p->result, (size_t)p->rows * p->columns);
}
