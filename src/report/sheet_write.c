/* A sheet as plain text, CSV, Markdown, LaTeX and HTML. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/csv.h"
#include "report/escape.h"
#include "report/sheet.h"

enum { LINE_WIDTH = 100, GAP = 3 };

static const char BOLD[] = "\033[1m", FAINT[] = "\033[2m";

static int row_count(const SheetTable *table) {
    return table->column_count ? (int)(table->cell_count / (size_t)table->column_count) : 0;
}

/* Row 0 holds the headings. */
static const Cell *cell_at(const SheetTable *table, int row, int column) {
    return &table->cells[(size_t)row * (size_t)table->column_count + (size_t)column];
}

static bool is_right(const SheetTable *table, int column) {
    return cell_at(table, 0, column)->align == ALIGN_RIGHT;
}

void write_wrapped(const char *text, int indent, int width, FILE *stream) {
    for (int column = indent; *text; text += strspn(text, " ")) {
        const char *end = text + strcspn(text, " ");
        int columns = 0;
        for (const char *c = text; c < end; columns++)
            next_character(&c);
        if (column > indent && column + 1 + columns > width) {
            fprintf(stream, "\n%*s", indent, "");
            column = indent;
        }
        fprintf(stream, "%s%.*s", column > indent ? " " : "", (int)(end - text), text);
        column += (column > indent) + columns;
        text = end;
    }
    fputc('\n', stream);
}

/* In a right-aligned column, texts line up on their ends and asides on their starts. */
typedef struct {
    int aside, whole;
} Width;

static int aside_columns(const Cell *cell) {
    return *cell->aside ? 1 + text_columns(cell->aside) : 0;
}

/* A word among numbers, such as "best rule", takes the whole column. */
static bool is_word(const Cell *cell) {
    return isalpha((unsigned char)*cell->text) && !*cell->aside;
}

static Width column_width(const SheetTable *table, int column) {
    Width width = {0, text_columns(cell_at(table, 0, column)->text)};
    for (int row = 1; is_right(table, column) && row < row_count(table); row++)
        if (aside_columns(cell_at(table, row, column)) > width.aside)
            width.aside = aside_columns(cell_at(table, row, column));
    for (int row = 1; row < row_count(table); row++) {
        const Cell *cell = cell_at(table, row, column);
        int whole = text_columns(cell->text) +
                    (is_right(table, column) && !is_word(cell) ? width.aside : aside_columns(cell));
        width.whole = whole > width.whole ? whole : width.whole;
    }
    return width;
}

/* Spaces are owed until something follows them, so that no line ends in any. */
static void put_styled(const char *text, const char *style, int *owed, FILE *stream) {
    if (!*text)
        return;
    fprintf(stream, "%*s%s%s%s", *owed, "", style ? style : "", text, style ? "\033[0m" : "");
    *owed = 0;
}

static void write_text_row(const SheetTable *table, int row, const Width *widths, bool styled,
                           FILE *stream) {
    bool best = cell_at(table, row, 0)->strong;
    int owed = best ? 1 : 2;
    fputs(best ? "*" : "", stream);
    for (int column = 0; column < table->column_count; column++) {
        const Cell *cell = cell_at(table, row, column);
        int spare = widths[column].whole - text_columns(cell->text);
        int before = !is_right(table, column)
                         ? 0
                         : spare - (row && !is_word(cell) ? widths[column].aside : 0);
        owed += before;
        put_styled(cell->text, styled && (cell->strong || row == 0) ? BOLD : NULL, &owed, stream);
        owed += *cell->aside != '\0';
        put_styled(cell->aside, styled ? FAINT : NULL, &owed, stream);
        owed += spare - before - aside_columns(cell) + GAP;
    }
    fputc('\n', stream);
}

static bool write_text(const SheetTable *table, bool styled, FILE *stream) {
    Width *widths = calloc((size_t)table->column_count + 1, sizeof *widths);
    if (!widths)
        return false;
    for (int column = 0; column < table->column_count; column++)
        widths[column] = column_width(table, column);
    if (*table->title)
        write_wrapped(table->title, 0, LINE_WIDTH, stream);
    if (*table->title && row_count(table))
        fputc('\n', stream);
    for (int row = 0; row < row_count(table); row++)
        write_text_row(table, row, widths, styled, stream);
    if (table->note_count && row_count(table))
        fputc('\n', stream);
    for (size_t i = 0; i < table->note_count; i++)
        write_wrapped(table->notes[i], 0, LINE_WIDTH, stream);
    free(widths);
    return true;
}

static void write_csv(const SheetTable *table, FILE *stream) {
    Csv csv = {.stream = stream};
    for (int row = 0; row < row_count(table); row++) {
        for (int column = 0; column < table->column_count; column++)
            csv_text(&csv, cell_at(table, row, column)->text);
        csv_end_row(&csv);
    }
}

/* What a markup language puts before and after a part. */
typedef struct {
    const char *open, *close;
} Pair;

typedef struct {
    void (*escape)(const char *text, FILE *stream);
    Pair row, strong, aside;
    Pair cell[2][2]; /* by whether it is a heading, then whether it is right-aligned */
    const char *between_cells;
} Markup;

static void write_within(const Markup *markup, Pair pair, const char *text, FILE *stream) {
    if (!*text)
        return;
    fputs(pair.open ? pair.open : "", stream);
    markup->escape(text, stream);
    fputs(pair.close ? pair.close : "", stream);
}

static void write_rows(const Markup *markup, const SheetTable *table, int first, int end,
                       FILE *stream) {
    for (int row = first; row < end; row++) {
        fputs(markup->row.open, stream);
        for (int column = 0; column < table->column_count; column++) {
            const Cell *cell = cell_at(table, row, column);
            Pair around = markup->cell[row == 0][is_right(table, column)];
            fputs(column ? markup->between_cells : "", stream);
            fputs(around.open ? around.open : "", stream);
            write_within(markup, cell->strong ? markup->strong : (Pair){0}, cell->text, stream);
            write_within(markup, markup->aside, cell->aside, stream);
            fputs(around.close ? around.close : "", stream);
        }
        fputs(markup->row.close, stream);
    }
}

static void write_markdown_table(const SheetTable *table, FILE *stream) {
    static const Markup MARKDOWN = {.escape = write_markdown,
                                    .row = {"| ", " |\n"},
                                    .strong = {"**", "**"},
                                    .aside = {" ", ""},
                                    .between_cells = " | "};
    write_within(&MARKDOWN, (Pair){"", "\n\n"}, table->title, stream);
    if (row_count(table)) {
        write_rows(&MARKDOWN, table, 0, 1, stream);
        for (int column = 0; column < table->column_count; column++)
            fputs(is_right(table, column) ? "|---:" : "|---", stream);
        fputs("|\n", stream);
        write_rows(&MARKDOWN, table, 1, row_count(table), stream);
    }
    for (size_t i = 0; i < table->note_count; i++)
        write_within(&MARKDOWN, (Pair){"\n", "\n"}, table->notes[i], stream);
}

static void write_latex_table(const SheetTable *table, FILE *stream) {
    static const Markup LATEX = {.escape = write_latex,
                                 .row = {"", " \\\\\n"},
                                 .strong = {"\\textbf{", "}"},
                                 .aside = {" {\\scriptsize ", "}"},
                                 .between_cells = " & "};
    int width = 0;
    for (int column = 0; column < table->column_count; column++)
        width += column_width(table, column).whole + GAP;
    fprintf(stream, "\\begin{table}[htbp]\n\\centering%s\n",
            width < 70   ? "\\small"
            : width < 85 ? "\\footnotesize\\setlength{\\tabcolsep}{3pt}"
                         : "\\scriptsize\\setlength{\\tabcolsep}{2pt}");
    write_within(&LATEX, (Pair){"\\caption[]{", "}\n"}, table->title, stream);
    if (row_count(table)) {
        fputs("\\begin{tabular}{", stream);
        for (int column = 0; column < table->column_count; column++)
            fputc(is_right(table, column) ? 'r' : 'l', stream);
        fputs("}\n\\toprule\n", stream);
        write_rows(&LATEX, table, 0, 1, stream);
        fputs("\\midrule\n", stream);
        write_rows(&LATEX, table, 1, row_count(table), stream);
        fputs("\\bottomrule\n\\end{tabular}\n", stream);
    }
    for (size_t i = 0; i < table->note_count; i++)
        write_within(&LATEX, (Pair){"\\par\\smallskip\\raggedright ", "\n"}, table->notes[i],
                     stream);
    fputs("\\end{table}\n", stream);
}

void sheet_write_html(const Sheet *sheet, FILE *stream) {
    static const Markup HTML = {.escape = write_xml,
                                .row = {"<tr>", "</tr>\n"},
                                .strong = {"<b>", "</b>"},
                                .aside = {" <small>", "</small>"},
                                .cell = {{{"<td>", "</td>"}, {"<td class=\"number\">", "</td>"}},
                                         {{"<th>", "</th>"}, {"<th class=\"number\">", "</th>"}}},
                                .between_cells = ""};
    for (size_t t = 0; t < sheet->count && !sheet->arena.failed; t++) {
        const SheetTable *table = &sheet->tables[t];
        write_within(&HTML, (Pair){"<p>", "</p>\n"}, table->title, stream);
        if (row_count(table)) {
            fputs("<div class=\"scrolls\"><table>\n", stream);
            write_rows(&HTML, table, 0, row_count(table), stream);
            fputs("</table></div>\n", stream);
        }
        for (size_t i = 0; i < table->note_count; i++)
            write_within(&HTML, (Pair){"<p class=\"note\">", "</p>\n"}, table->notes[i], stream);
    }
}

Status sheet_write(const Sheet *sheet, Format format, FILE *stream, Error *error) {
    if (sheet->arena.failed)
        return error_memory(error);
    if (format == FORMAT_LATEX)
        fputs("% Needs \\usepackage{booktabs}.\n", stream);
    for (size_t i = 0; i < sheet->count; i++) {
        const SheetTable *table = &sheet->tables[i];
        fputs(i ? "\n" : "", stream);
        if (format == FORMAT_CSV)
            write_csv(table, stream);
        else if (format == FORMAT_MARKDOWN)
            write_markdown_table(table, stream);
        else if (format == FORMAT_LATEX)
            write_latex_table(table, stream);
        else if (!write_text(table, sheet->styled, stream))
            return error_memory(error);
    }
    return STATUS_OK;
}
