/* The keys of a group of devices. */
#include "input/scenario/reader.h"

static const Field DEVICE_FIELDS[] = {
    NESTED("count"),
    NUMBER(Device, speed, "speed", .quantity = QUANTITY_SPEED),
    WHOLE(Device, lanes, "lanes", .min = 1, .max = MAX_LANES),
    FLAG(Device, shared_queue, "shared_queue"),
    NUMBER(Device, kappa, "kappa", .min = 0),
    NUMBER(Device, transmit_power, "transmit_power", .quantity = QUANTITY_POWER),
    NESTED("home"),
    NESTED("access"),
    NESTED("position"),
    NESTED("positions"),
};

static const Field ACCESS_FIELDS[] = {
    NUMBER(Device, access_rate, "rate", .quantity = QUANTITY_DATA_RATE),
    NUMBER(Device, access_latency, "latency", .quantity = QUANTITY_TIME),
};

static Status read_homes(Reader *reader, const Setting *homes, Device *devices, int count) {
    int home_count = setting_value_count(homes);
    for (int i = 0; i < home_count; i++) {
        const Setting *setting = setting_value(homes, i);
        int home = NO_NODE;
        TRY(read_node_name(reader, setting, &home));
        if (reader->model->nodes[home].remote)
            return setting_error(reader->error, setting,
                                 "%s cannot be '%s': a node behind a 'link' is nobody's home",
                                 setting->path, setting->text);
        for (int device = i; device < count; device += home_count)
            devices[device].home = home;
    }
    return STATUS_OK;
}

static Status read_group(Reader *reader, const Group *group, int *lane_count) {
    const Setting *settings = group->settings, *access = setting_find(settings, "access");
    Device *devices = reader->model->devices + group->first;
    for (int i = 0; i < group->count; i++) {
        devices[i] = reader->default_device;
        TRY(name_member(reader, &reader->devices, group, i, &devices[i].name));
    }
    TRY(deal_fields(reader, settings, FIELDS_OF(DEVICE_FIELDS), devices, group->count,
                    sizeof *devices));
    TRY(deal_fields(reader, access, FIELDS_OF(ACCESS_FIELDS), devices, group->count,
                    sizeof *devices));
    if (setting_find(access, "rate") && reader->model->network.radio.bandwidth > 0)
        return setting_error(reader->error, setting_find(access, "rate"),
                             "%s.rate cannot go with network.access.radio, which sets every "
                             "device's rate; remove one",
                             access->path);
    for (int i = 0; i < group->count; i++) {
        devices[i].first_lane = *lane_count;
        *lane_count += devices[i].lanes;
        if (*lane_count > MAX_LANES)
            return setting_error(reader->error, settings,
                                 "the devices may have at most %d lanes in all", MAX_LANES);
    }
    return read_homes(reader, setting_find(settings, "home"), devices, group->count);
}

Status read_devices(Reader *reader) {
    Model *model = reader->model;
    const Setting *map = setting_find(reader->root, "devices");
    if (map)
        TRY(read_groups(reader, map, FIELDS_OF(DEVICE_FIELDS), "phone: {count: 20, speed: 1 GHz}",
                        &reader->devices, &model->device_count));
    model->has_devices = reader->devices.count > 0;
    if (map && model->has_devices && model->device_count == 0)
        return setting_error(reader->error, map,
                             "there are no devices to start tasks; give a count above 0, or remove "
                             "'devices' to start them all at one dispatcher");
    if (!model->has_devices)
        model->device_count = 1;
    model->devices = ARENA_NEW(reader->arena, Device, model->device_count);
    if (!model->devices)
        return error_memory(reader->error);
    model->devices[0] = reader->default_device;
    model->devices[0].name = "dispatcher";
    int lane_count = 0;
    for (int i = 0; i < reader->devices.count; i++)
        TRY(read_group(reader, &reader->devices.items[i], &lane_count));
    return STATUS_OK;
}
