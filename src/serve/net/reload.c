#include "serve/net/reload.h"

static void *load(void *context) {
    Reload *reload = context;
    (void)setup_load(reload->request, &reload->control, &reload->setup, &reload->error);
    reload->is_done = true;
    return NULL;
}

bool reload_step(Reload *reload, const Control *control) {
    if (reload->is_running && reload->is_done) {
        pthread_join(reload->thread, NULL);
        reload->is_running = false;
        return true;
    }
    if (reload->is_running || !reload->is_wanted)
        return false;
    reload->control = *control;
    reload->control.stop = &reload->stop;
    /* A core is left for serving. */
    reload->control.threads = control_threads(control) > 1 ? control_threads(control) - 1 : 1;
    reload->setup = NULL;
    reload->is_wanted = false;
    reload->is_done = false;
    reload->is_running = pthread_create(&reload->thread, NULL, load, reload) == 0;
    if (!reload->is_running)
        (void)error_failed(&reload->error, "no thread could be started");
    return !reload->is_running;
}

void reload_abandon(Reload *reload) {
    if (!reload->is_running)
        return;
    reload->stop = true;
    pthread_join(reload->thread, NULL);
    setup_free(reload->setup);
}

Status reload_check(const ServeConfig *running, const ServeConfig *next, Error *error) {
    if (address_equals(&running->api.listen, &next->api.listen) &&
        address_equals(&running->haproxy.spoe, &next->haproxy.spoe) &&
        address_equals(&running->haproxy.log, &next->haproxy.log))
        return STATUS_OK;
    return error_input(error, "a change of the addresses to listen on needs a restart");
}
