#include <stdlib.h>
#include <string.h>

#include "learn/trainer.h"

/* Sets `place[frame]` to 1 for each frame in use or, if `renumber`, moves each use to `place`. */
static void visit_frames(Trainer *trainer, int32_t *place, bool renumber) {
    for (int set = 0; set < trainer->brain.weight_sets; set++)
        for (int kind = 0; kind < REPLAY_KINDS; kind++) {
            const Replay *replay = &trainer->learners[set].replays[kind];
            for (int i = 0; i < replay_count(replay); i++) {
                State *before = state_before(replay, replay_at(replay, i));
                State *after = state_after(replay, replay_at(replay, i));
                if (renumber) {
                    before->frame = place[before->frame];
                    after->frame = place[after->frame];
                } else {
                    place[before->frame] = place[after->frame] = 1;
                }
            }
        }
}

Status trainer_sweep_frames(Trainer *trainer, Error *error) {
    if (!trainer->frame_count)
        return STATUS_OK;
    int32_t *place = calloc(trainer->frame_count, sizeof *place);
    if (!place)
        return error_memory(error);
    visit_frames(trainer, place, false);
    const size_t width = trainer->surroundings.frame.width;
    size_t kept = 0;
    for (size_t frame = 0; frame < trainer->frame_count; frame++)
        if (place[frame]) {
            memmove(trainer->frames + kept * width, trainer->frames + frame * width,
                    width * sizeof(float));
            place[frame] = (int32_t)kept++;
        }
    visit_frames(trainer, place, true);
    trainer->frame_count = trainer->frames_kept = kept;
    free(place);
    return STATUS_OK;
}
