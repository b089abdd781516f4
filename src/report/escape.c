#include "report/escape.h"

#include <ctype.h>
#include <string.h>

enum { NOT_UTF8 = 0x110000 };

/* The C library decodes and measures only in a UTF-8 locale, which a system need not have. */
uint32_t next_character(const char **text) {
    static const uint32_t LEAST[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    int more = bytes[0] >= 0xf8 ? 0 : (bytes[0] >= 0xc0) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x3fU >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return NOT_UTF8;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (more == 0 || code < LEAST[more] || code >= NOT_UTF8 || (code >= 0xd800 && code < 0xe000))
        return NOT_UTF8;
    *text += more;
    return code;
}

char *printable_copy(Arena *arena, const char *text) {
    char *copy = arena_allocate(arena, strlen(text) + 1, 1);
    for (char *end = copy; copy && *text;) {
        const char *start = text;
        uint32_t code = next_character(&text);
        if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == NOT_UTF8 || code == 0xfffe ||
            code == 0xffff)
            *end++ = '?';
        else
            end = mempcpy(end, start, (size_t)(text - start));
    }
    return copy;
}

/* East Asian characters and emoji take two columns, and combining accents none. */
int text_columns(const char *text) {
    int columns = 0;
    while (*text) {
        uint32_t code = next_character(&text);
        bool wide = (code >= 0x2e80 && code < 0xd7b0) || (code >= 0xff00 && code < 0xff61) ||
                    code >= 0x1f300;
        columns += wide ? 2 : code < 0x300 || code >= 0x370;
    }
    return columns;
}

void write_xml(const char *text, FILE *stream) {
    for (; *text; text++) {
        const char *entity = *text == '&'    ? "&amp;"
                             : *text == '<'  ? "&lt;"
                             : *text == '>'  ? "&gt;"
                             : *text == '"'  ? "&quot;"
                             : *text == '\'' ? "&#39;"
                                             : NULL;
        if (entity)
            fputs(entity, stream);
        else
            fputc(*text, stream);
    }
}

void write_markdown(const char *text, FILE *stream) {
    for (const char *c = text; *c; c++) {
        bool within_word =
            c > text && isalnum((unsigned char)c[-1]) && isalnum((unsigned char)c[1]);
        bool opens_block = c == text && (*c == '#' || (strchr("+-", *c) && c[1] == ' '));
        if (strchr("\\`*[]<>|~&$", *c) || (*c == '_' && !within_word) || opens_block)
            fputc('\\', stream);
        fputc(*c, stream);
    }
}

/* Brackets and the star are braced because they mean something after a row's \\. */
static const struct {
    uint32_t code;
    const char *latex;
} LATEX[] = {
    {'\\', "\\textbackslash{}"},
    {'~', "\\textasciitilde{}"},
    {'^', "\\textasciicircum{}"},
    {'<', "\\textless{}"},
    {'>', "\\textgreater{}"},
    {'|', "\\textbar{}"},
    {'"', "\\texttt{\\char34}"},
    {'`', "{}`"},
    {'[', "{[}"},
    {']', "{]}"},
    {'*', "{*}"},
    {0xb1, "$\\pm$"},
    {0xb5, "$\\mu$"},
    {0xd7, "$\\times$"},
    {0x2020, "\\dag{}"},
    {0x2264, "$\\le$"},
    {0x2265, "$\\ge$"},
};

static const char *latex_for(uint32_t code) {
    for (int i = 0; i < COUNT_OF(LATEX); i++)
        if (LATEX[i].code == code)
            return LATEX[i].latex;
    return NULL;
}

/* The accented letters that pdfLaTeX sets with its default fonts: Latin-1 but for eth and thorn. */
static bool pdflatex_has(uint32_t code) {
    return code < 0x80 ||
           (code >= 0xc0 && code <= 0xff && (code | 0x20) != 0xf0 && (code | 0x20) != 0xfe);
}

void write_latex(const char *text, FILE *stream) {
    for (const char *next = text; *next;) {
        const char *c = next;
        uint32_t code = next_character(&next);
        int length = (int)(next - c);
        bool is_minus = *c == '-' && isdigit((unsigned char)*next) && (c == text || c[-1] == ' ');
        if (latex_for(code))
            fputs(latex_for(code), stream);
        else if (is_minus)
            fputs("$-$", stream);
        else if (*c == '-' && *next == '-')
            fputs("-{}", stream);
        else if (strchr("#$%&_{}", *c))
            fprintf(stream, "\\%c", *c);
        else if (pdflatex_has(code))
            fprintf(stream, "%.*s", length, c);
        else /* XeLaTeX and LuaLaTeX take any character; pdfLaTeX would stop. */
            fprintf(stream, "{\\ifdefined\\Umathcode %.*s\\else U+%04X\\fi}", length, c, code);
    }
}
