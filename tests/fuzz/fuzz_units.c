#include <math.h>

#include "base/units.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_text(data, size);
    for (Quantity quantity = QUANTITY_PLAIN; quantity <= QUANTITY_VELOCITY; quantity++) {
        double value = 0;
        quantity_parse(quantity, text, &value);
        fuzz_require(isfinite(value) && isfinite(unit_factor(quantity, text)));
    }
    free(text);
    return 0;
}
