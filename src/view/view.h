/* The bookkeeping behind a decision. Whoever runs the tasks, the simulator or the live dispatcher,
 * tells the view what happens to them, in time order; the view applies Model.observe, and lets a
 * policy see only what would have been heard. */
#pragma once

#include "model/route.h"
#include "view/decision.h"

/* NULL if memory ran out. `seed` is for the noise on sizes. */
View *view_create(const Model *model, unsigned needs, uint64_t seed);
void view_free(View *view);

/* Whether memory ran out in any call since. The view is then of no more use. */
bool view_failed(const View *view);

/* The work that a policy is told, for a task that has just arrived. */
double view_believed_work(View *view, const Task *task);

/* Tells the estimator of sizes a completed task's true work. */
void view_learn(View *view, const Task *task);

/* For devices that move or whose signal fades. Without it, they are at rest. */
typedef Origin Locator(void *context, const Task *task);
void view_set_locator(View *view, Locator *locate, void *context);

/* Opens the decision for `task`, whose work is as believed. It and `batch` must stay put until
 * the decision is answered. NULL if no candidate is allowed at present. */
const Decision *view_open(View *view, double now, const Task *task, const Task *batch,
                          int batch_count, bool may_hold);

/* After view_open gave NULL: whether some candidate could run the task once it is up and has room,
 * and whether any node is so now, for another task. */
bool view_task_fits_somewhere(const View *view);
bool view_has_open_node(const View *view);

bool view_node_is_open(const View *view, int node); /* up, and with room */
bool view_is_all_open(const View *view);            /* every node is so, and every link is up */

/* A task's record at one station. Those along a route are chained. */
typedef struct Booking Booking;

/* Books a task, with its work as believed, on the stations of a route. Gives the first booking, or
 * NULL if the view keeps none. The three calls after it do nothing unless `booking` is the one for
 * `station`, so they can be made at every station. Every booking must be left. */
Booking *view_book(View *view, double now, const Task *task, Route route);
void view_join(View *view, double now, Booking *booking, int station);
void view_start(View *view, double now, Booking *booking, int station, double begin);
Booking *view_leave(View *view, double now, Booking *booking, int station); /* gives the next */
void view_leave_all(View *view, double now, Booking *booking);

/* Instead of all those, for a fifo node with one core on which nothing will disturb the task. The
 * view must be one that would hear of everything exactly and at once. */
bool view_can_foresee(const View *view);
bool view_begin_foresight(View *view); /* false if memory ran out */
void view_foresee(View *view, int node, double begin, double end);
int64_t view_foreseen_count(const View *view); /* not ended by the last decision */

/* Keeps `size` bytes beside each foreseen task, and hands them back when its end has come. */
typedef struct {
    size_t size; /* a multiple of 8 */
    void (*on_end)(void *context, const void *note, int node, double end);
    void *context;
} Notes;
void view_keep_notes(View *view, Notes notes);    /* before the first task is foreseen */
void *view_last_note(const View *view, int node); /* to be filled; NULL if memory ran out */
void view_end_foreseen(View *view);               /* lets all the ends come */

/* These two are known at once, however late the reports are: a refused connection tells as much.
 * `factor` multiplies a station's speed, and 0 is down. */
void view_set_factor(View *view, double now, int station, double factor);
void view_count_in_flight(View *view, int node, int change); /* only where there is a limit */

/* When the next late report arrives, or INFINITY; view_advance takes in those due by `now`. */
double view_next_report(const View *view);
void view_advance(View *view, double now);
