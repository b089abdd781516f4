/* The first hop, by wire or by radio. */
#include <math.h>

#include "input/scenario/reader.h"

typedef struct {
    double rate, latency;
    int is_parallel;
    bool reserve;
} Access;

typedef struct {
    Radio radio;
    double noise_density; /* watts per hertz */
} RadioSettings;

static const double THERMAL_NOISE = 3.981071705534986e-21; /* -174 dBm/Hz */

static const char *const DISCIPLINES[] = {"fifo", "parallel", NULL};

static const Field NETWORK_FIELDS[] = {NESTED("access"), NESTED("backbone")};

static const Field ACCESS_FIELDS[] = {
    NUMBER(Access, rate, "rate", .quantity = QUANTITY_DATA_RATE),
    NUMBER(Access, latency, "latency", .quantity = QUANTITY_TIME),
    CHOICE(Access, is_parallel, "discipline", DISCIPLINES),
    FLAG(Access, reserve, "reserve"),
    NESTED("radio"),
};

static const Field RADIO_FIELDS[] = {
    POSITIVE(RadioSettings, radio.bandwidth, "bandwidth", .quantity = QUANTITY_BANDWIDTH),
    POSITIVE(RadioSettings, radio.noise, "noise", .quantity = QUANTITY_POWER),
    POSITIVE(RadioSettings, noise_density, "noise_density", .quantity = QUANTITY_POWER_DENSITY),
    POSITIVE(RadioSettings, radio.reference_gain, "reference_gain", .quantity = QUANTITY_GAIN),
    NUMBER(RadioSettings, radio.exponent, "exponent", .max = 10),
    FLAG(RadioSettings, radio.fading, "fading"),
    FLAG(RadioSettings, radio.shared, "shared"),
};

static Status read_radio(Reader *reader, Setting *map) {
    RadioSettings read = {{.reference_gain = 1e-4, .exponent = 3}, THERMAL_NOISE};
    TRY(settle_rivals(reader, map, "noise", map, "noise_density"));
    TRY(read_fields(reader, map, FIELDS_OF(RADIO_FIELDS), &read));
    TRY(require_key(reader, map, "bandwidth", "20 MHz"));
    if (read.radio.noise == 0)
        read.radio.noise = read.noise_density * read.radio.bandwidth;
    reader->model->network.radio = read.radio;
    return STATUS_OK;
}

Status read_access(Reader *reader) {
    const Setting *network = setting_find(reader->root, "network");
    TRY(check_keys(reader, network, FIELDS_OF(NETWORK_FIELDS)));
    Setting *map = setting_child(network, "access");
    TRY(settle_rivals(reader, map, "rate", map, "radio"));
    Access access = {.rate = INFINITY};
    TRY(read_fields(reader, map, FIELDS_OF(ACCESS_FIELDS), &access));
    reader->model->network.access_is_fifo = !access.is_parallel;
    reader->model->network.reserve = access.reserve;
    reader->default_device = (Device){
        .lanes = 1, .access_rate = access.rate, .access_latency = access.latency, .home = NO_NODE};
    return setting_find(map, "radio") ? read_radio(reader, setting_child(map, "radio")) : STATUS_OK;
}
