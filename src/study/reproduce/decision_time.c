#include "study/reproduce/decision_time.h"

#include <stdlib.h>

typedef struct {
    Policy policy; /* the one timed, but for its `choose` */
    int (*choose)(PolicyRun *run, const Decision *decision);
    size_t count, capacity, played;
    int *answers;
} Tape;

static int record_answer(PolicyRun *run, const Decision *decision) {
    Tape *tape = (Tape *)run->policy;
    if (!RESERVE(tape->answers, tape->capacity, tape->count + 1)) {
        (void)error_memory(&run->error);
        return ANSWER_FAIL;
    }
    return tape->answers[tape->count++] = tape->choose(run, decision);
}

static int play_answer(PolicyRun *run, const Decision *decision) {
    (void)decision;
    Tape *tape = (Tape *)run->policy;
    return tape->played < tape->count ? tape->answers[tape->played++] : ANSWER_FAIL;
}

Status score_with_decision_time(const ScoredRun *run, double *seconds, Error *error) {
    Tape tape = {*run->policy, .choose = run->policy->choose};
    double deciding = 0, replaying = 0;
    ScoredRun taped = *run;
    taped.policy = &tape.policy;
    taped.cpu_seconds = &deciding;
    tape.policy.choose = record_answer;
    Status status = score_run(&taped, error);

    Metrics same;
    ScoredRun replay = {run->model,   &tape.policy,     run->episode,
                        run->control, .metrics = &same, .cpu_seconds = &replaying};
    tape.policy.choose = play_answer;
    if (status == STATUS_OK)
        status = score_run(&replay, error);
    *seconds = greater(deciding - replaying, 0) / (double)tape.count;
    free(tape.answers);
    return status;
}
