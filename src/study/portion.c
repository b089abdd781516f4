#include "study/portion.h"

#include <stddef.h>

#include "base/cpu.h"

Portion portion_add(Workpile *pile, const char *activity, double weight) {
    pile->total += weight;
    return (Portion){pile, activity, weight, 0};
}

/* These two are called with the callbacks' lock held, so they call on directly. */
static void relay_progress(void *context, const char *activity, double fraction) {
    (void)activity;
    Portion *portion = context;
    Workpile *pile = portion->pile;
    pile->done += portion->weight * (fraction - portion->fraction);
    portion->fraction = fraction;
    pile->control->progress(pile->control->context, portion->activity,
                            lesser(pile->done / pile->total, 1));
}

static void relay_warning(void *context, const char *message) {
    const Control *control = ((Portion *)context)->pile->control;
    control->warn(control->context, message);
}

Control portion_control(Portion *portion) {
    Control control = portion->pile->control ? *portion->pile->control : (Control){0};
    control.progress = control.progress ? relay_progress : NULL;
    control.warn = control.warn ? relay_warning : NULL;
    control.context = portion;
    return control;
}
