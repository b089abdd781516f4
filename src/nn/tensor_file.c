#include "nn/tensor_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/output_file.h"
#include "base/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "safetensors is little-endian");

enum { MAX_HEADER_BYTES = 100000000, MAX_TENSORS = 10000, WIDEST = 8 };

static const char METADATA[] = "__metadata__";

static const struct {
    const char *name;
    size_t width; /* bytes */
} TYPES[] = {
    [TENSOR_F32] = {"F32", 4}, [TENSOR_F64] = {"F64", 8}, [TENSOR_I32] = {"I32", 4},
    [TENSOR_I64] = {"I64", 8}, [TENSOR_U64] = {"U64", 8}, [TENSOR_U8] = {"U8", 1},
};

const char *shape_text(Shape shape, char text[SHAPE_TEXT_SIZE]) {
    int length = snprintf(text, SHAPE_TEXT_SIZE, "%s [", TYPES[shape.type].name);
    for (int i = 0; i < shape.rank; i++)
        length += snprintf(text + length, SHAPE_TEXT_SIZE - length, "%s%" PRId64, i ? ", " : "",
                           shape.size[i]);
    snprintf(text + length, SHAPE_TEXT_SIZE - length, "]");
    return text;
}

bool shape_equal(Shape a, Shape b) {
    return a.type == b.type && a.rank == b.rank &&
           memcmp(a.size, b.size, a.rank * sizeof *a.size) == 0;
}

static bool shape_bytes(Shape shape, size_t *bytes) {
    *bytes = TYPES[shape.type].width;
    for (int i = 0; i < shape.rank; i++)
        if (shape.size[i] < 0 || __builtin_mul_overflow(*bytes, (size_t)shape.size[i], bytes))
            return false;
    return true;
}

void *tensor_file_add(TensorFile *file, const char *name, Shape shape) {
    Tensor tensor = {.name = arena_copy_text(&file->arena, name, strlen(name)), .shape = shape};
    if (!tensor.name || !shape_bytes(shape, &tensor.bytes) ||
        !RESERVE(file->tensors, file->capacity, file->count + 1))
        return NULL;
    tensor.data = arena_allocate(&file->arena, tensor.bytes, 1);
    if (tensor.data)
        file->tensors[file->count++] = tensor;
    return tensor.data;
}

const Tensor *tensor_file_find(const TensorFile *file, const char *name) {
    for (size_t i = 0; i < file->count; i++)
        if (strcmp(file->tensors[i].name, name) == 0)
            return &file->tensors[i];
    return NULL;
}

static uLong add_text(uLong crc, const char *text) {
    return crc32_z(crc, (const Bytef *)text, strlen(text) + 1);
}

uint32_t tensor_file_checksum(const TensorFile *file, const char *skip) {
    uint32_t sum = 0;
    const char *key;
    json_t *value;
    json_object_foreach(file->metadata, key, value) {
        if (strcmp(key, skip) != 0)
            sum += add_text(add_text(0, key), json_string_value(value));
    }
    for (size_t i = 0; i < file->count; i++) {
        const Tensor *tensor = &file->tensors[i];
        char shape[SHAPE_TEXT_SIZE];
        uLong crc = add_text(add_text(0, tensor->name), shape_text(tensor->shape, shape));
        sum += crc32_z(crc, tensor->data, tensor->bytes);
    }
    return sum;
}

typedef struct {
    const char *path, *what;
    FILE *stream;
    uint64_t data_start, data_size, data_claimed; /* bytes */
} Reader;

#define damaged(reader, error, format, ...)                                                        \
    error_at(error, (reader)->path, 0, "this %s is damaged: " format "; make or copy it again",    \
             (reader)->what, __VA_ARGS__)

static bool parse_entry(json_t *entry, Shape *shape, json_int_t *begin, json_int_t *end) {
    const char *type_name;
    json_t *sizes;
    if (json_unpack(entry, "{s:s, s:o, s:[II!]}", "dtype", &type_name, "shape", &sizes,
                    "data_offsets", begin, end) != 0)
        return false;
    int type = names_find(NAMES_OF(TYPES), type_name);
    if (type < 0 || !json_is_array(sizes) || json_array_size(sizes) > MAX_TENSOR_RANK)
        return false;
    *shape = (Shape){.type = type, .rank = (int)json_array_size(sizes)};
    for (int i = 0; i < shape->rank; i++) {
        json_t *size = json_array_get(sizes, i);
        shape->size[i] = json_is_integer(size) ? json_integer_value(size) : -1;
    }
    size_t bytes;
    return shape_bytes(*shape, &bytes) && *begin >= 0 && *end >= *begin &&
           (uint64_t)(*end - *begin) == bytes;
}

static Status read_tensor(Reader *reader, const char *name, json_t *entry, TensorFile *file,
                          Error *error) {
    Shape shape;
    json_int_t begin, end;
    if (!parse_entry(entry, &shape, &begin, &end))
        return damaged(reader, error, "the entry for '%s' makes no sense", name);
    size_t bytes = (size_t)(end - begin);
    reader->data_claimed += bytes;
    if ((uint64_t)end > reader->data_size || reader->data_claimed > reader->data_size)
        return damaged(reader, error, "it is cut short, in '%s'", name);
    void *data = tensor_file_add(file, name, shape);
    if (!data)
        return error_memory(error);
    if (fseeko(reader->stream, (off_t)(reader->data_start + begin), SEEK_SET) != 0 ||
        fread(data, 1, bytes, reader->stream) != bytes)
        return damaged(reader, error, "'%s' cannot be read", name);
    return STATUS_OK;
}

static Status read_entries(Reader *reader, json_t *header, TensorFile *file, Error *error) {
    if (json_object_size(header) > MAX_TENSORS)
        return error_at(error, reader->path, 0, "a %s holds at most %d tensors", reader->what,
                        MAX_TENSORS);
    const char *key;
    json_t *value;
    file->metadata = json_incref(json_object_get(header, METADATA));
    json_object_foreach(file->metadata, key, value) {
        if (!json_is_string(value))
            return damaged(reader, error, "'%s' in its metadata is not text", key);
    }
    json_object_foreach(header, key, value) {
        if (strcmp(key, METADATA) != 0)
            TRY(read_tensor(reader, key, value, file, error));
    }
    if (reader->data_claimed != reader->data_size)
        return damaged(reader, error, "%" PRIu64 " stray bytes follow its data",
                       reader->data_size - reader->data_claimed);
    return STATUS_OK;
}

static Status read_file(Reader *reader, uint64_t size, TensorFile *file, Error *error) {
    uint64_t length = 0;
    if (fread(&length, sizeof length, 1, reader->stream) != 1 || length > MAX_HEADER_BYTES ||
        ungetc(getc(reader->stream), reader->stream) != '{')
        return error_at(error, reader->path, 0,
                        "is not a %s, or is damaged: it does not start as safetensors does",
                        reader->what);
    reader->data_start = sizeof length + length;
    if (reader->data_start > size)
        return damaged(reader, error, "it is cut short, in its %s", "header");
    reader->data_size = size - reader->data_start;

    char *text = arena_allocate(&file->arena, length, 1);
    if (!text)
        return error_memory(error);
    json_error_t problem;
    json_t *header =
        json_loadb(text, fread(text, 1, length, reader->stream), JSON_REJECT_DUPLICATES, &problem);
    Status status = header ? read_entries(reader, header, file, error)
                           : damaged(reader, error, "its header is not JSON (%s)", problem.text);
    json_decref(header);
    return status;
}

Status tensor_file_read(const char *path, const char *what, TensorFile *file, Error *error) {
    *file = (TensorFile){0};
    Reader reader = {.path = path, .what = what, .stream = fopen(path, "rbe")};
    if (!reader.stream)
        return error_at(error, path, 0, "cannot be read: %s", strerror(errno));
    struct stat facts;
    Status status = fstat(fileno(reader.stream), &facts) == 0 && S_ISREG(facts.st_mode)
                        ? read_file(&reader, (uint64_t)facts.st_size, file, error)
                        : error_at(error, path, 0, "is not a %s, nor any plain file", what);
    fclose(reader.stream);
    return status;
}

Status tensor_file_parse(const void *bytes, size_t size, const char *name, const char *what,
                         TensorFile *file, Error *error) {
    *file = (TensorFile){0};
    Reader reader = {.path = name, .what = what, .stream = fmemopen((void *)bytes, size, "rb")};
    if (!reader.stream)
        return error_memory(error);
    Status status = read_file(&reader, size, file, error);
    fclose(reader.stream);
    return status;
}

static json_t *entry_of(const Tensor *tensor, size_t offset) {
    json_t *sizes = json_array();
    for (int i = 0; i < tensor->shape.rank; i++)
        if (json_array_append_new(sizes, json_integer(tensor->shape.size[i])) != 0) {
            json_decref(sizes);
            return NULL;
        }
    return json_pack("{s:s, s:o, s:[II]}", "dtype", TYPES[tensor->shape.type].name, "shape", sizes,
                     "data_offsets", (json_int_t)offset,
                     (json_int_t)offset + (json_int_t)tensor->bytes);
}

/* Widest types first, so that every tensor is aligned for a reader that maps the file. */
static void order_by_width(const TensorFile *file, const Tensor **order) {
    for (size_t width = WIDEST; width > 0; width /= 2)
        for (size_t i = 0; i < file->count; i++)
            if (TYPES[file->tensors[i].shape.type].width == width)
                *order++ = &file->tensors[i];
}

static char *header_text(const TensorFile *file, const Tensor **order) {
    json_t *header = json_pack("{s:O*}", METADATA, file->metadata);
    bool whole = header;
    for (size_t i = 0, offset = 0; whole && i < file->count; offset += order[i++]->bytes)
        whole = json_object_set_new(header, order[i]->name, entry_of(order[i], offset)) == 0;
    char *text = whole ? json_dumps(header, JSON_COMPACT) : NULL;
    json_decref(header);
    return text;
}

Status tensor_file_write(const TensorFile *file, const char *path, Error *error) {
    const Tensor **order = calloc(file->count + 1, sizeof *order);
    if (!order)
        return error_memory(error);
    order_by_width(file, order);
    char *header = header_text(file, order);
    OutputFile output = {0};
    Status status = header ? output_open(&output, path, error) : error_memory(error);
    if (status == STATUS_OK) {
        uint64_t length = (strlen(header) + WIDEST - 1) / WIDEST * WIDEST;
        fwrite(&length, sizeof length, 1, output.stream);
        fprintf(output.stream, "%-*s", (int)length, header);
        for (size_t i = 0; i < file->count; i++)
            fwrite(order[i]->data, 1, order[i]->bytes, output.stream);
    }
    free(header);
    free((void *)order);
    return output_close(&output, status, error);
}

void tensor_file_free(TensorFile *file) {
    json_decref(file->metadata);
    free(file->tensors);
    arena_free(&file->arena);
    *file = (TensorFile){0};
}
