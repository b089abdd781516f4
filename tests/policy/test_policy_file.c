#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "policy/policy_file.h"
#include "support/check.h"

static const float WEIGHTS[2][3] = {{1, -2, 0.1f}, {4, 5e-20f, 6}};

static const char *write_sample(void) {
    Error error;
    PolicyFile *file = NULL;
    const char *path = scratch_path("sample.safetensors");
    assert_ok(policy_file_create("dqn", &file, &error));
    assert_ok(policy_file_set(file, "settings", json_pack("{s:f}", "rate", 0.1 + 0.2), &error));
    assert_ok(policy_file_put(file, "flags", SHAPE(TENSOR_U8, 3), "abc", &error));
    assert_ok(policy_file_put(file, "weights", SHAPE(TENSOR_F32, 2, 3), WEIGHTS, &error));
    assert_ok(policy_file_write(file, path, &error));
    policy_file_free(file);
    return path;
}

static const char *write_bytes(const char *bytes, size_t size) {
    const char *path = scratch_path("changed.safetensors");
    FILE *stream = fopen(path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    fclose(stream);
    return path;
}

static char *sample_bytes(size_t *size) {
    const char *content = file_content(write_sample(), size);
    char *copy = calloc(*size + 1, 1);
    assert_non_null(copy);
    return memcpy(copy, content, *size);
}

TEST(tensors_and_sections_come_back_exactly) {
    Error error;
    PolicyFile *file = NULL;
    assert_ok(policy_file_read(write_sample(), &file, &error));
    assert_string_equal(file->agent, "dqn");
    float weights[2][3];
    assert_ok(policy_file_get(file, "weights", SHAPE(TENSOR_F32, 2, 3), weights, &error));
    assert_memory_equal(weights, WEIGHTS, sizeof weights);
    double rate = 0;
    const Field field = {.key = "rate", .type = FIELD_NUMBER};
    assert_ok(policy_file_get_fields(file, "settings", &field, 1, &rate, &error));
    assert_true(rate == 0.1 + 0.2);
    policy_file_free(file);
}

TEST(the_file_is_aligned_safetensors) {
    size_t size;
    const char *bytes = file_content(write_sample(), &size);
    uint64_t length;
    memcpy(&length, bytes, sizeof length);
    assert_int_equal(length % 8, 0);
    assert_int_equal(size, 8 + length + sizeof WEIGHTS + 3);
    assert_contains(bytes + 8,
                    "\"weights\":{\"dtype\":\"F32\",\"shape\":[2,3],\"data_offsets\":[0,24]}");
    assert_memory_equal(bytes + 8 + length, WEIGHTS, sizeof WEIGHTS);
}

TEST(a_missing_or_misshapen_tensor_is_refused) {
    Error error;
    PolicyFile *file = NULL;
    float weights[6];
    assert_ok(policy_file_read(write_sample(), &file, &error));
    assert_refused(
        policy_file_get(file, "weights", SHAPE(TENSOR_F32, 3, 2), weights, &error),
        "sample.safetensors: the tensor 'weights' is F32 [2, 3], but dqn needs F32 [3, 2]");
    assert_refused(policy_file_get(file, "bias", SHAPE(TENSOR_F32, 3), weights, &error),
                   "lacks the tensor 'bias'");
    policy_file_free(file);
}

TEST(a_file_cut_or_lengthened_anywhere_is_refused) {
    Error error;
    size_t size;
    char *bytes = sample_bytes(&size);
    for (size_t length = 0; length <= size + 1; length++) {
        PolicyFile *file = NULL;
        if (length != size)
            assert_refused(policy_file_read(write_bytes(bytes, length), &file, &error), "damaged");
    }
    free(bytes);
}

TEST(a_changed_bit_anywhere_is_refused) {
    Error error;
    size_t size;
    char *bytes = sample_bytes(&size);
    for (size_t at = 0; at < size; at++) {
        PolicyFile *file = NULL;
        bytes[at] ^= 1;
        assert_refused(policy_file_read(write_bytes(bytes, size), &file, &error),
                       "changed.safetensors: ");
        bytes[at] ^= 1;
    }
    free(bytes);
}

TEST(a_newer_format_is_refused_by_its_version) {
    Error error;
    PolicyFile *file = NULL;
    size_t size;
    char *bytes = sample_bytes(&size);
    const char *key = "\"format_version\":\"";
    strstr(bytes + 8, key)[strlen(key)] = '7';
    assert_refused(policy_file_read(write_bytes(bytes, size), &file, &error),
                   "has policy format version 7");
    strstr(bytes + 8, "\"F32\"")[1] = 'Q';
    assert_refused(policy_file_read(write_bytes(bytes, size), &file, &error),
                   "has policy format version 7");
    free(bytes);
}

TEST(other_files_are_told_from_policies) {
    Error error;
    PolicyFile *file = NULL;
    const char foreign[] = "\2\0\0\0\0\0\0\0{}";
    assert_refused(policy_file_read(write_bytes(foreign, 10), &file, &error),
                   "holds tensors, but is not a policy file");
    assert_refused(
        policy_file_read(scratch_file("a.yaml", "nodes: {a: {speed: 1}}\n"), &file, &error),
        "is not a policy file");
    assert_refused(policy_file_read(SOURCE_DIR, &file, &error), "is not a policy file");
    assert_refused(policy_file_read(scratch_path("absent"), &file, &error), "cannot be read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tensors_and_sections_come_back_exactly),
        cmocka_unit_test(the_file_is_aligned_safetensors),
        cmocka_unit_test(a_missing_or_misshapen_tensor_is_refused),
        cmocka_unit_test(a_file_cut_or_lengthened_anywhere_is_refused),
        cmocka_unit_test(a_changed_bit_anywhere_is_refused),
        cmocka_unit_test(a_newer_format_is_refused_by_its_version),
        cmocka_unit_test(other_files_are_told_from_policies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
