/* GraphML. Attributes are named through <key> elements, which may also give them a default. */
#include <ctype.h>
#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "base/name_index.h"
#include "input/topology/graph.h"

enum { MAX_DEPTH = 32, MAX_KEYS = 1000, LONGEST_VALUE = 255 };

typedef enum { OWNER_NONE, OWNER_NODE, OWNER_EDGE } Owner;

typedef struct {
    const char *name;
    const char *fallback; /* or NULL */
    bool for_nodes, for_edges;
} Key;

typedef struct {
    XML_Parser xml;
    GraphBuilder *builder;
    Status status;
    NameIndex key_ids;
    Key *keys;
    size_t key_count, key_capacity;
    /* With the keys' defaults, which are read once for all. Until then their line is 0. */
    GraphNode usual_node;
    GraphLink usual_link;
    bool directed;
    int depth;
    Owner owner;     /* of the <data> that follows */
    int value_key;   /* of the open <data> or <default>, or -1 */
    int value_depth; /* of that element */
    size_t value_length;
    char value[LONGEST_VALUE + 1]; /* cut if longer */
} Parser;

static long line_of(const Parser *parser) {
    return (long)XML_GetCurrentLineNumber(parser->xml);
}

#define refuse(parser, ...)                                                                        \
    error_at((parser)->builder->error, (parser)->builder->path, line_of(parser), __VA_ARGS__)

static const char *attribute(const char **attributes, const char *name, const char *fallback) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return fallback;
}

static Status give(Parser *parser, const char *name, const char *text) {
    if (!text || parser->owner == OWNER_NONE)
        return STATUS_OK;
    return (parser->owner == OWNER_NODE ? graph_node_attribute : graph_link_attribute)(
        parser->builder, name, text, line_of(parser));
}

static const char *keep(Parser *parser, const char *text) {
    return arena_copy_text(parser->builder->arena, text, strlen(text));
}

static Status open_key(Parser *parser, const char **attributes) {
    if (parser->key_count == MAX_KEYS)
        return refuse(parser, "a topology may declare at most %d keys", MAX_KEYS);
    const char *id = keep(parser, attribute(attributes, "id", ""));
    const char *name = id ? keep(parser, attribute(attributes, "attr.name", id)) : NULL;
    if (!name || !RESERVE(parser->keys, parser->key_capacity, parser->key_count + 1) ||
        name_index_add(&parser->key_ids, id, (int)parser->key_count) < 0)
        return error_memory(parser->builder->error);
    parser->usual_node.line = parser->usual_link.line = 0;
    const char *owners = attribute(attributes, "for", "all");
    bool for_all = strcmp(owners, "all") == 0;
    parser->keys[parser->key_count++] = (Key){.name = name,
                                              .for_nodes = for_all || strcmp(owners, "node") == 0,
                                              .for_edges = for_all || strcmp(owners, "edge") == 0};
    return STATUS_OK;
}

static Status give_defaults(Parser *parser) {
    for (size_t i = 0; i < parser->key_count; i++) {
        const Key *key = &parser->keys[i];
        if (parser->owner == OWNER_NODE ? key->for_nodes : key->for_edges)
            TRY(give(parser, key->name, key->fallback));
    }
    return STATUS_OK;
}

static Status open_node(Parser *parser, const char **attributes) {
    Graph *graph = &parser->builder->graph;
    parser->owner = OWNER_NODE;
    TRY(graph_open_node(parser->builder, line_of(parser)));
    GraphNode *node = &graph->nodes[graph->node_count - 1];
    if (!parser->usual_node.line) {
        TRY(give_defaults(parser));
        parser->usual_node = *node;
    }
    *node = parser->usual_node;
    node->id = NULL;
    node->line = line_of(parser);
    return give(parser, "id", attribute(attributes, "id", NULL));
}

static Status open_edge(Parser *parser, const char **attributes) {
    Graph *graph = &parser->builder->graph;
    parser->owner = OWNER_EDGE;
    const char *directed = attribute(attributes, "directed", parser->directed ? "true" : "");
    TRY(graph_open_link(parser->builder, strcmp(directed, "true") == 0, line_of(parser)));
    GraphLink *link = &graph->links[graph->link_count - 1];
    if (!parser->usual_link.line) {
        TRY(give_defaults(parser));
        parser->usual_link = *link;
    }
    link->from_id = link->to_id = NULL;
    link->rate = parser->usual_link.rate;
    link->latency = parser->usual_link.latency;
    TRY(give(parser, "source", attribute(attributes, "source", NULL)));
    return give(parser, "target", attribute(attributes, "target", NULL));
}

static const char *without_prefix(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static Status open_element(Parser *parser, const char *name, const char **attributes) {
    if (++parser->depth > MAX_DEPTH)
        return refuse(parser, "nested more than %d levels deep", MAX_DEPTH);
    if (parser->value_key >= 0)
        return STATUS_OK; /* a drawing program's own markup */
    if (strcmp(name, "key") == 0)
        return open_key(parser, attributes);
    if (strcmp(name, "node") == 0)
        return open_node(parser, attributes);
    if (strcmp(name, "edge") == 0)
        return open_edge(parser, attributes);
    if (strcmp(name, "hyperedge") == 0)
        return refuse(parser, "a hyperedge cannot be a link; join its ends through a node");
    if (strcmp(name, "graph") == 0) {
        parser->directed = strcmp(attribute(attributes, "edgedefault", ""), "directed") == 0;
        parser->owner = OWNER_NONE;
    } else if (strcmp(name, "default") == 0) {
        parser->value_key = (int)parser->key_count - 1;
    } else if (strcmp(name, "data") == 0) {
        const char *id = attribute(attributes, "key", "");
        parser->value_key = name_index_find(&parser->key_ids, id);
        if (parser->value_key < 0)
            return refuse(parser, "the key '%.60s' is not declared; add a <key> for it above", id);
    }
    parser->value_depth = parser->depth;
    parser->value_length = 0;
    return STATUS_OK;
}

static Status close_element(Parser *parser, const char *name) {
    bool closes_value = parser->depth-- == parser->value_depth;
    if (parser->value_key < 0) {
        if (strcmp(name, "node") == 0 || strcmp(name, "edge") == 0)
            parser->owner = OWNER_NONE;
        return STATUS_OK;
    }
    if (!closes_value)
        return STATUS_OK;
    Key *key = &parser->keys[parser->value_key];
    parser->value_key = -1;
    while (parser->value_length && isspace((unsigned char)parser->value[parser->value_length - 1]))
        parser->value_length--;
    parser->value[parser->value_length] = '\0';
    if (strcmp(name, "data") == 0)
        return give(parser, key->name, parser->value);
    key->fallback = keep(parser, parser->value);
    return key->fallback ? STATUS_OK : error_memory(parser->builder->error);
}

static void settle(Parser *parser, Status status) {
    parser->status = status;
    if (status != STATUS_OK)
        XML_StopParser(parser->xml, XML_FALSE);
}

static void on_start(void *context, const char *name, const char **attributes) {
    Parser *parser = context;
    if (parser->status == STATUS_OK)
        settle(parser, open_element(parser, without_prefix(name), attributes));
}

static void on_end(void *context, const char *name) {
    Parser *parser = context;
    if (parser->status == STATUS_OK)
        settle(parser, close_element(parser, without_prefix(name)));
}

static void on_text(void *context, const char *text, int length) {
    Parser *parser = context;
    for (int i = 0; parser->value_key >= 0 && i < length; i++)
        if (parser->value_length < LONGEST_VALUE &&
            (parser->value_length || !isspace((unsigned char)text[i])))
            parser->value[parser->value_length++] = text[i];
}

/* Expat opens no other file by itself. Refusing declarations rules out expansion bombs as well. */
static void on_entity(void *context, const char *name, int is_parameter, const char *value,
                      int length, const char *base, const char *system, const char *public,
                      const char *notation) {
    (void)is_parameter, (void)value, (void)length, (void)base, (void)system, (void)public;
    (void)notation;
    Parser *parser = context;
    settle(parser,
           refuse(parser, "the XML entity '%.60s' is not expanded; write its text in place", name));
}

static Status read_graphml(GraphBuilder *builder, const char *text, size_t length) {
    Parser parser = {.xml = XML_ParserCreate(NULL), .builder = builder, .value_key = -1};
    if (!parser.xml)
        return error_memory(builder->error);
    XML_SetUserData(parser.xml, &parser);
    XML_SetElementHandler(parser.xml, on_start, on_end);
    XML_SetCharacterDataHandler(parser.xml, on_text);
    XML_SetEntityDeclHandler(parser.xml, on_entity);
    bool parsed = XML_Parse(parser.xml, text, (int)length, XML_TRUE) == XML_STATUS_OK;
    if (XML_GetErrorCode(parser.xml) == XML_ERROR_NO_MEMORY)
        parser.status = error_memory(builder->error);
    else if (!parsed && parser.status == STATUS_OK)
        parser.status = refuse(&parser, "not valid XML (%s); the file may be damaged or cut off",
                               XML_ErrorString(XML_GetErrorCode(parser.xml)));
    XML_ParserFree(parser.xml);
    name_index_free(&parser.key_ids);
    free(parser.keys);
    return parser.status;
}

static bool recognises(const char *head) {
    return head[strspn(head, " \t\r\n")] == '<' && strstr(head, "graphml");
}

const GraphFormat GRAPHML_FORMAT = {"graphml", recognises, read_graphml};
