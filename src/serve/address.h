/* Socket addresses and allow-lists, as a configuration spells them. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

typedef struct {
    const char *text; /* as written; NULL if there is none */
    socklen_t length;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
        struct sockaddr_un local;
    };
} Address;

/* Reads "127.0.0.1:7700", "[::1]:7700", "localhost:7700", or a port alone, which is on loopback.
 * Keeps a pointer to `text`. */
bool address_parse(const char *text, Address *address);
bool address_of_path(const char *path, Address *address); /* false if it is too long */
bool address_is_loopback(const Address *address);
bool address_equals(const Address *a, const Address *b);

/* IPv4 ranges are kept in their IPv6-mapped form. */
typedef struct {
    uint8_t bytes[16];
    int bits;
} Subnet;

typedef struct {
    int count;
    Subnet *subnets; /* [count] */
} AllowList;

/* Reads "10.0.0.7", "10.0.0.0/24" or "fd00::/8". */
bool subnet_parse(const char *text, Subnet *subnet);

/* An empty list admits everyone. */
bool allow_list_admits(const AllowList *list, const struct sockaddr *peer);
