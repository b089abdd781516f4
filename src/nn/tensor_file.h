/* Named arrays and text metadata, stored in the safetensors format. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

typedef enum { TENSOR_F32, TENSOR_F64, TENSOR_I32, TENSOR_I64, TENSOR_U64, TENSOR_U8 } TensorType;

enum { MAX_TENSOR_RANK = 4 };

typedef struct {
    TensorType type;
    int rank;
    int64_t size[MAX_TENSOR_RANK]; /* [rank] the last varies fastest */
} Shape;

/* SHAPE(TENSOR_F32, rows, columns) */
#define SHAPE(type, ...) ((Shape){type, COUNT_OF(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}})

typedef struct {
    const char *name;
    Shape shape;
    size_t bytes;
    void *data;
} Tensor;

/* Starts as {0}. */
typedef struct {
    json_t *metadata; /* an object of strings, or NULL */
    Tensor *tensors;  /* [count] */
    size_t count, capacity;
    Arena arena;
} TensorFile;

/* Adds a zeroed tensor, and gives its data to fill; NULL if memory runs out. */
void *tensor_file_add(TensorFile *file, const char *name, Shape shape);
const Tensor *tensor_file_find(const TensorFile *file, const char *name); /* or NULL */

/* Such as "F32 [23, 64]". */
enum { SHAPE_TEXT_SIZE = 100 };
const char *shape_text(Shape shape, char text[SHAPE_TEXT_SIZE]);
bool shape_equal(Shape a, Shape b);

/* A CRC-32 of the metadata but for the key `skip`, and of each tensor's name, shape and data. The
 * order in which they are stored plays no part, so another program may rewrite the file. */
uint32_t tensor_file_checksum(const TensorFile *file, const char *skip);

/* `what` names the kind of file in messages. Free the file even if reading fails; it then has
 * its metadata if that could be read. */
Status tensor_file_read(const char *path, const char *what, TensorFile *file, Error *error);
Status tensor_file_parse(const void *bytes, size_t size, const char *name, const char *what,
                         TensorFile *file, Error *error);
Status tensor_file_write(const TensorFile *file, const char *path, Error *error);
void tensor_file_free(TensorFile *file);
