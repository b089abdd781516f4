/* A headless Chromium, driven by its DevTools protocol over a pipe. It can resolve no host. */
#pragma once

#include <jansson.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    FILE *to, *from;
    int last_id;
    const char *session;
    /* Since the last browser_visit. */
    int requests;           /* the page itself is one */
    const char *complaints; /* console messages and exceptions, a line each */
} Browser;

/* Skips the test, saying so, if Chromium is not installed. */
void browser_open(Browser *browser);
void browser_close(Browser *browser);

void browser_visit(Browser *browser, const char *path, int width);

/* The string that a JavaScript expression gives. */
const char *browser_evaluate(Browser *browser, const char *expression);

/* Of the whole page, as PNG. */
void browser_screenshot(Browser *browser, const char *path);

/* Fails the test if the page, at a laptop's and a phone's width, logs anything, fetches anything,
 * scrolls sideways, or has a label that is clipped, too small or on top of another. With
 * SKEDGE_SCREENSHOTS set to a folder, saves pictures there. */
void check_page(Browser *browser, const char *path);
