#include "serve/address.h"

#include <arpa/inet.h>
#include <stdio.h>

#include "input/span.h"

static bool read_whole(Span digits, unsigned long long most, int *number) {
    unsigned long long value = 0;
    bool read = span_take_digits(&digits, 6, &value) && span_is_empty(digits) && value <= most;
    *number = (int)value;
    return read;
}

static bool read_host(Span host, Address *address) {
    char text[INET6_ADDRSTRLEN + 2];
    snprintf(text, sizeof text, "%.*s", (int)span_length(host), host.at);
    if (inet_pton(AF_INET, text, &address->v4.sin_addr) == 1) {
        address->any.sa_family = AF_INET;
        address->length = sizeof address->v4;
    } else if (inet_pton(AF_INET6, text, &address->v6.sin6_addr) == 1) {
        address->any.sa_family = AF_INET6;
        address->length = sizeof address->v6;
    }
    return address->length > 0;
}

bool address_parse(const char *text, Address *address) {
    memset(address, 0, sizeof *address);
    const char *colon = strrchr(text, ':');
    Span host = {text, colon ? colon : text};
    if (span_is_empty(host) || span_is(host, "localhost"))
        host = span_of("127.0.0.1");
    else if (*host.at == '[' && host.end[-1] == ']')
        host = (Span){host.at + 1, host.end - 1};
    else if (span_find(host, ':'))
        return false;
    int port = 0;
    if (!read_whole(span_of(colon ? colon + 1 : text), UINT16_MAX, &port) || !port ||
        !read_host(host, address))
        return false;
    *(address->any.sa_family == AF_INET ? &address->v4.sin_port : &address->v6.sin6_port) =
        htons((uint16_t)port);
    address->text = text;
    return true;
}

bool address_of_path(const char *path, Address *address) {
    *address = (Address){path, sizeof address->local, .local = {.sun_family = AF_UNIX}};
    size_t room = sizeof address->local.sun_path;
    return (size_t)snprintf(address->local.sun_path, room, "%s", path) < room;
}

bool address_equals(const Address *a, const Address *b) {
    return a->length == b->length && memcmp(&a->any, &b->any, a->length) == 0;
}

static Subnet subnet_of(const struct sockaddr *host) {
    Subnet subnet = {{[10] = 0xff, [11] = 0xff}, 128};
    if (host->sa_family == AF_INET)
        memcpy(subnet.bytes + 12, &((const struct sockaddr_in *)host)->sin_addr, 4);
    else
        memcpy(subnet.bytes, &((const struct sockaddr_in6 *)host)->sin6_addr, 16);
    return subnet;
}

bool subnet_parse(const char *text, Subnet *subnet) {
    Span rest = span_of(text);
    Address address = {0};
    if (!read_host(span_take_until(&rest, '/'), &address))
        return false;
    *subnet = subnet_of(&address.any);
    int width = address.any.sa_family == AF_INET ? 32 : 128, bits = width;
    if (strchr(text, '/') && !read_whole(rest, (unsigned)width, &bits))
        return false;
    subnet->bits = 128 - width + bits;
    return true;
}

bool allow_list_admits(const AllowList *list, const struct sockaddr *peer) {
    Subnet host = subnet_of(peer);
    for (int i = 0; i < list->count; i++) {
        const Subnet *subnet = &list->subnets[i];
        int whole = subnet->bits / 8, rest = subnet->bits % 8;
        if (memcmp(host.bytes, subnet->bytes, (size_t)whole) == 0 &&
            (!rest || (host.bytes[whole] ^ subnet->bytes[whole]) >> (8 - rest) == 0))
            return true;
    }
    return list->count == 0;
}

bool address_is_loopback(const Address *address) {
    Subnet loopback[] = {{{[10] = 0xff, [11] = 0xff, [12] = 127}, 104}, {{[15] = 1}, 128}};
    return allow_list_admits(&(AllowList){2, loopback}, &address->any);
}
