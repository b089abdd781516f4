#include "serve/net/server.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "serve/net/api_port.h"
#include "serve/net/haproxy_ports.h"
#include "serve/net/reload.h"
#include "serve/status.h"

static const double TICK = 0.1; /* seconds */

typedef struct {
    Loop loop;
    const Control *control;
    ApiPort api;
    Gate spoe;
    LogPort log;
    StatePoll poll;
    Reload reload;
    struct event *tick, *hangup;
    Status status;
    Error *error;
} Server;

static void tell_setup(const Loop *loop, const char *what) {
    const ServeConfig *config = loop_config(loop);
    Error news;
    (void)error_input(&news, "%s %s on %d nodes, mode %s; API on %s", what, config->policy,
                      loop->dispatcher->cluster->model.node_count, MODE_NAMES[config->mode],
                      config->api.listen.text);
    if (config->haproxy.backend)
        error_append(&news, ", SPOE on %s, log on %s", config->haproxy.spoe.text,
                     config->haproxy.log.text);
    loop->tell(news.message);
}

static void tell_trial(const Loop *loop) {
    char news[400];
    if (!loop->dispatcher->trial)
        return;
    status_describe_trial(loop->dispatcher->trial, loop_now(loop), news, sizeof news);
    loop->tell(news);
}

static Status adopt(Loop *loop, Setup *setup, Error *error) {
    if (!setup)
        return error->status;
    Status status = reload_check(loop_config(loop), &setup->config, error);
    if (status != STATUS_OK) {
        setup_free(setup);
        return status;
    }
    tell_trial(loop);
    return dispatcher_adopt(loop->dispatcher, loop_now(loop), setup, error);
}

static void follow_reload(Server *server) {
    Reload *reload = &server->reload;
    if (!reload_step(reload, server->control))
        return;
    bool failed = adopt(&server->loop, reload->setup, &reload->error) != STATUS_OK;
    server->loop.dispatcher->counters.reloads[failed]++;
    if (failed)
        control_warn(server->control, "not reloaded, so nothing has changed: %s",
                     reload->error.message);
    else
        tell_setup(&server->loop, "reloaded:");
}

static void on_tick(evutil_socket_t unused, short events, void *context) {
    (void)unused, (void)events;
    Server *server = context;
    double now = loop_now(&server->loop);
    gate_sweep(&server->api.gate, now);
    if (server->spoe.listener)
        gate_sweep(&server->spoe, now);
    server->status = dispatcher_tick(server->loop.dispatcher, now, server->error);
    if (server->status != STATUS_OK || control_stopped(server->control))
        event_base_loopexit(server->loop.base, NULL);
    else
        follow_reload(server);
}

static void on_hangup(evutil_socket_t number, short events, void *server) {
    (void)number, (void)events;
    ((Server *)server)->reload.is_wanted = true;
}

static void mask_hangups(int how) {
    sigset_t hangup;
    sigemptyset(&hangup);
    sigaddset(&hangup, SIGHUP);
    pthread_sigmask(how, &hangup, NULL);
}

void server_defer_hangups(void) {
    signal(SIGHUP, SIG_IGN); /* which libevent restores, for the time that stopping takes */
    mask_hangups(SIG_BLOCK);
}

static struct event_base *make_base(void) {
    /* This keeps libevent from calling calloc, which goes round glibc's cache of small blocks. */
    event_set_mem_functions(malloc, realloc, free);
    struct event_config *config = event_config_new();
    if (!config)
        return NULL;
    event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_EPOLL_USE_CHANGELIST);
    struct event_base *base = event_base_new_with_config(config);
    event_config_free(config);
    return base;
}

static void allow_all_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static Status serve(Server *server, Error *error) {
    Loop *loop = &server->loop;
    struct timeval tick = timeval_of(TICK);
    if (!(loop->base = make_base()) ||
        !(server->tick = event_new(loop->base, -1, EV_PERSIST, on_tick, server)) ||
        !(server->hangup = evsignal_new(loop->base, SIGHUP, on_hangup, server)) ||
        event_add(server->tick, &tick) != 0 || event_add(server->hangup, NULL) != 0)
        return error_failed(error, "the event loop could not be set up");
    mask_hangups(SIG_UNBLOCK);
    allow_all_descriptors();
    TRY(api_port_open(&server->api, loop, error));
    if (loop_config(loop)->haproxy.backend) {
        TRY(log_port_open(&server->log, loop, error));
        TRY(spoe_port_open(&server->spoe, loop, error));
        TRY(state_poll_open(&server->poll, loop, error));
    }
    tell_setup(loop, "serving");
    if (event_base_dispatch(loop->base) < 0)
        return error_failed(error, "the event loop broke down");
    tell_trial(loop);
    return server->status;
}

Status server_run(Setup *setup, const ServerOptions *options, Error *error) {
    Server server = {.loop = {.tell = options->tell},
                     .control = options->control,
                     .reload = {.request = &options->request},
                     .error = error};
    Status status = dispatcher_create(setup, options->control, &server.loop.dispatcher, error);
    server.loop.origin = wall_seconds();
    if (status == STATUS_OK)
        status = serve(&server, error);
    state_poll_close(&server.poll);
    spoe_port_close(&server.spoe);
    log_port_close(&server.log);
    api_port_close(&server.api);
    reload_abandon(&server.reload);
    if (server.hangup)
        event_free(server.hangup);
    if (server.tick)
        event_free(server.tick);
    if (server.loop.base)
        event_base_free(server.loop.base);
    dispatcher_free(server.loop.dispatcher);
    return status;
}
