#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_COMPARED = 63, MOST_LISTED = 40 };

const char *names_at(Names names, int index) {
    return *(const char *const *)((const char *)names.rows + (size_t)index * names.stride);
}

int names_find(Names names, const char *name) {
    for (int i = 0; i < names.count; i++)
        if (strcasecmp(names_at(names, i), name) == 0)
            return i;
    return -1;
}

static int edit_distance(const char *a, const char *b) {
    int length = (int)strnlen(b, LONGEST_COMPARED);
    int row[LONGEST_COMPARED + 1];
    for (int j = 0; j <= LONGEST_COMPARED; j++)
        row[j] = j;
    for (int i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            int best =
                diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            if (row[j] + 1 < best)
                best = row[j] + 1;
            row[j] = row[j - 1] + 1 < best ? row[j - 1] + 1 : best;
        }
    }
    return row[length];
}

void names_suggest(Names names, const char *name, Error *error) {
    int nearest = -1;
    int least = 3 + (int)strnlen(name, LONGEST_COMPARED) / 6;
    for (int i = 0; i < names.count; i++) {
        int distance = edit_distance(names_at(names, i), name);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    if (nearest >= 0) {
        error_append(error, "; did you mean '%s'?", names_at(names, nearest));
        return;
    }
    for (int i = 0; i < names.count && i < MOST_LISTED; i++)
        error_append(error, "%s%s", i == 0 ? "; use one of: " : ", ", names_at(names, i));
    if (names.count > MOST_LISTED)
        error_append(error, ", ...");
}
