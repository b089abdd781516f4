/* GML, as in the Internet Topology Zoo: `key value` pairs, where a value is a number, "text" or a
 * [ list of pairs ]. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "input/span.h"
#include "input/topology/graph.h"

enum { MAX_DEPTH = 32, LONGEST_TOKEN = 255 };

typedef enum { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_WORD, TOKEN_UNCLOSED } TokenKind;

typedef struct {
    TokenKind kind;
    long line;
    char text[LONGEST_TOKEN + 1]; /* cut if longer */
} Token;

typedef struct {
    const char *at;
    long line;
    GraphBuilder *builder;
    bool directed, has_graph;
} Scanner;

typedef enum { IN_FILE, IN_GRAPH, IN_NODE, IN_EDGE, IN_OTHER } Scope;

static void step(Scanner *scanner) {
    const char *at = scanner->at++;
    scanner->line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

static void skip_blanks(Scanner *scanner) {
    while (isspace((unsigned char)*scanner->at) || *scanner->at == '#') {
        if (*scanner->at == '#')
            scanner->at += strcspn(scanner->at, "\r\n");
        else
            step(scanner);
    }
}

static void next_token(Scanner *scanner, Token *token) {
    skip_blanks(scanner);
    const char *start = scanner->at;
    size_t length = 1;
    token->line = scanner->line;
    token->kind = TOKEN_WORD;
    if (*start == '\0') {
        token->kind = TOKEN_END;
        length = 0;
    } else if (*start == '[' || *start == ']') {
        token->kind = *scanner->at++ == '[' ? TOKEN_OPEN : TOKEN_CLOSE;
    } else if (*start == '"') {
        start = ++scanner->at;
        while (*scanner->at && *scanner->at != '"')
            step(scanner);
        length = (size_t)(scanner->at - start);
        token->kind = *scanner->at ? TOKEN_WORD : TOKEN_UNCLOSED;
        scanner->at += *scanner->at == '"';
    } else {
        length = strcspn(start, " \t\r\n\f\v[]\"");
        scanner->at += length;
    }
    length = span_length(span_cut((Span){start, start + length}, LONGEST_TOKEN));
    memcpy(token->text, start, length);
    token->text[length] = '\0';
}

static bool is_word(const Token *token, const char *word) {
    return token->kind == TOKEN_WORD && strcasecmp(token->text, word) == 0;
}

static Status open_list(Scanner *scanner, Scope outer, const Token *key, Scope *inner) {
    GraphBuilder *builder = scanner->builder;
    *inner = IN_OTHER;
    if (outer == IN_FILE && is_word(key, "graph")) {
        if (scanner->has_graph)
            return error_at(builder->error, builder->path, key->line,
                            "a second graph starts here; keep one to a file");
        scanner->has_graph = true;
        *inner = IN_GRAPH;
    } else if (outer == IN_GRAPH && is_word(key, "node")) {
        *inner = IN_NODE;
        return graph_open_node(builder, key->line);
    } else if (outer == IN_GRAPH && is_word(key, "edge")) {
        *inner = IN_EDGE;
        return graph_open_link(builder, false, key->line);
    }
    return STATUS_OK;
}

static Status read_pairs(Scanner *scanner, Scope scope, int depth, long opened) {
    GraphBuilder *builder = scanner->builder;
    if (depth > MAX_DEPTH)
        return error_at(builder->error, builder->path, opened, "nested more than %d levels deep",
                        MAX_DEPTH);
    for (Token key, value;;) {
        next_token(scanner, &key);
        if (key.kind == (scope == IN_FILE ? TOKEN_END : TOKEN_CLOSE))
            return STATUS_OK;
        next_token(scanner, &value);
        if (scope != IN_FILE && (value.kind == TOKEN_END || value.kind == TOKEN_UNCLOSED))
            return error_at(builder->error, builder->path, value.line,
                            "the file ends inside the '[' of line %ld; it may be cut off", opened);
        if (key.kind != TOKEN_WORD || !(isalpha((unsigned char)*key.text) || *key.text == '_') ||
            (value.kind != TOKEN_WORD && value.kind != TOKEN_OPEN))
            return error_at(builder->error, builder->path, key.line,
                            "not valid GML: expected a key and its value at '%.60s'", key.text);
        if (value.kind == TOKEN_OPEN) {
            Scope inner = IN_OTHER;
            TRY(open_list(scanner, scope, &key, &inner));
            TRY(read_pairs(scanner, inner, depth + 1, value.line));
        } else if (scope == IN_NODE) {
            TRY(graph_node_attribute(builder, key.text, value.text, key.line));
        } else if (scope == IN_EDGE) {
            TRY(graph_link_attribute(builder, key.text, value.text, key.line));
        } else if (scope == IN_GRAPH && is_word(&key, "directed")) {
            scanner->directed = is_word(&value, "1");
        }
    }
}

static Status read_gml(GraphBuilder *builder, const char *text, size_t length) {
    (void)length;
    Scanner scanner = {.at = text, .line = 1, .builder = builder};
    TRY(read_pairs(&scanner, IN_FILE, 0, 1));
    for (int i = 0; i < builder->graph.link_count; i++)
        builder->graph.links[i].one_way = scanner.directed;
    return STATUS_OK;
}

/* A few pairs, such as Creator and Version, may come before the graph. */
static bool recognises(const char *head) {
    Scanner scanner = {.at = head};
    Token key, value = {.kind = TOKEN_WORD};
    for (int i = 0; i < 8 && value.kind == TOKEN_WORD; i++) {
        next_token(&scanner, &key);
        next_token(&scanner, &value);
    }
    return is_word(&key, "graph") && value.kind == TOKEN_OPEN;
}

const GraphFormat GML_FORMAT = {"gml", recognises, read_gml};
