#include "support/browser.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/command.h"

static void note_event(Browser *browser, const json_t *message) {
    const char *method = json_string_value(json_object_get(message, "method"));
    if (!method)
        return;
    if (strcmp(method, "Network.requestWillBeSent") == 0)
        browser->requests += strncmp(string_at(message, "params.request.url"), "data:", 5) != 0;
    if (strcmp(method, "Log.entryAdded") == 0 || strcmp(method, "Runtime.exceptionThrown") == 0 ||
        strcmp(method, "Runtime.consoleAPICalled") == 0) {
        char *text = json_dumps(message, 0);
        browser->complaints = text_of("%s%s\n", browser->complaints, text);
        free(text);
    }
}

/* Messages end with a NUL. */
static json_t *receive(Browser *browser) {
    char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', browser->from) <= 0)
        fail_msg("Chromium has gone: %.700s", file_content(scratch_path("chromium.log"), NULL));
    json_t *message = json_loads(text, 0, NULL);
    free(text);
    assert_non_null(message);
    note_event(browser, message);
    return message;
}

/* Gives the string at `wanted` in the result, if `wanted` is not NULL. */
static const char *call(Browser *browser, const char *method, json_t *parameters,
                        const char *wanted) {
    json_t *request = json_pack("{si ss so* ss*}", "id", ++browser->last_id, "method", method,
                                "params", parameters, "sessionId", browser->session);
    json_dumpf(request, browser->to, JSON_COMPACT);
    json_decref(request);
    fputc('\0', browser->to);
    fflush(browser->to);
    for (;;) {
        json_t *message = receive(browser);
        bool is_reply = json_integer_value(json_object_get(message, "id")) == browser->last_id;
        const char *found = is_reply && wanted
                                ? text_of("%s", string_at(json_at(message, "result"), wanted))
                                : NULL;
        json_decref(message);
        if (is_reply)
            return found;
    }
}

void browser_open(Browser *browser) {
    if (shell("command -v chromium").code != 0) {
        print_message("skipped: chromium is not installed\n");
        skip();
    }
    int commands[2] = {0}, replies[2] = {0};
    assert_true(pipe2(commands, O_CLOEXEC) == 0 && pipe2(replies, O_CLOEXEC) == 0);
    /* It reads descriptor 3 and writes descriptor 4, and will not start its sandbox as root. */
    const char *line = text_of(
        "exec 3<&0 4>&1 </dev/null >'%s' 2>&1; HOME='%s' exec chromium --headless "
        "--remote-debugging-pipe --user-data-dir='%s' --no-first-run --disable-gpu "
        "--disable-dev-shm-usage --disable-background-networking --disable-component-update "
        "--no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' %s",
        scratch_path("chromium.log"), scratch_path(""), scratch_path("chromium"),
        geteuid() == 0 ? "--no-sandbox" : "");
    *browser = (Browser){.pid = fork(), .complaints = ""};
    if (browser->pid == 0) {
        dup2(commands[0], STDIN_FILENO);
        dup2(replies[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    close(commands[0]);
    close(replies[1]);
    browser->to = fdopen(commands[1], "w");
    browser->from = fdopen(replies[0], "r");
    const char *target =
        call(browser, "Target.createTarget", json_pack("{ss}", "url", "about:blank"), "targetId");
    browser->session = call(browser, "Target.attachToTarget",
                            json_pack("{ss sb}", "targetId", target, "flatten", true), "sessionId");
    const char *domains[] = {"Page.enable", "Network.enable", "Log.enable", "Runtime.enable"};
    for (size_t i = 0; i < sizeof domains / sizeof *domains; i++)
        call(browser, domains[i], NULL, NULL);
}

/* Chromium ends when its pipe closes. */
void browser_close(Browser *browser) {
    fclose(browser->to);
    fclose(browser->from);
    waitpid(browser->pid, NULL, 0);
}

const char *browser_evaluate(Browser *browser, const char *expression) {
    return call(browser, "Runtime.evaluate", json_pack("{ss}", "expression", expression),
                "result.value");
}

void browser_visit(Browser *browser, const char *path, int width) {
    call(browser, "Emulation.setDeviceMetricsOverride",
         json_pack("{si si si sb}", "width", width, "height", 800, "deviceScaleFactor", 1, "mobile",
                   width < 600),
         NULL);
    browser->requests = 0;
    browser->complaints = "";
    call(browser, "Page.navigate", json_pack("{ss+}", "url", "file://", path), NULL);
    while (strcmp(browser_evaluate(browser, "document.readyState"), "complete") != 0)
        usleep(10000);
}

void browser_screenshot(Browser *browser, const char *path) {
    const char *picture = call(browser, "Page.captureScreenshot",
                               json_pack("{sb}", "captureBeyondViewport", true), "data");
    assert_int_equal(shell("base64 -d %s >'%s'", scratch_file("shot", picture), path).code, 0);
}

void check_page(Browser *browser, const char *path) {
    const int widths[] = {1366, 360};
    const char *script = file_content(SOURCE_DIR "/tests/support/layout_faults.js", NULL);
    const char *folder = getenv("SKEDGE_SCREENSHOTS");
    for (int i = 0; i < 2; i++) {
        browser_visit(browser, path, widths[i]);
        const char *faults = browser_evaluate(browser, text_of("%s(%d)", script, widths[i]));
        if (folder)
            browser_screenshot(browser,
                               text_of("%s/%s-%d.png", folder, strrchr(path, '/') + 1, widths[i]));
        if (*faults || *browser->complaints || browser->requests != 1)
            fail_msg("%s at %d px: %d requests\n%.500s%.400s", path, widths[i], browser->requests,
                     faults, browser->complaints);
    }
}
