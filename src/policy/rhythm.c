#include "policy/rhythm.h"

#include "nn/activation.h"

static const float PER_SPAN[SPANS] = {16, 4, 1, 0x1p-2f, 0x1p-4f, 0x1p-6f, 0x1p-8f, 0x1p-10f};

void rhythm_note(Rhythm *rhythm, double now, double unit, float size) {
    enum { REMEMBERED = 256 };
    if (now > rhythm->latest) {
        float gap = (float)lesser((now - rhythm->latest) / unit, 1e6);
#pragma omp simd
        for (int i = 0; i < SPANS; i++) {
            /* The floor keeps the sums clear of denormal numbers. */
            float left = fast_exp(-gap * PER_SPAN[i]) + 1e-9f;
            rhythm->tasks[i] = (rhythm->tasks[i] + rhythm->new_tasks) * left;
            rhythm->work[i] = (rhythm->work[i] + rhythm->new_work + 1e-9f) * left;
        }
        rhythm->new_tasks = rhythm->new_work = 0;
        rhythm->latest = now;
    }
    rhythm->new_tasks++;
    rhythm->new_work += size;
    float share = 1 / (float)lesser((double)++rhythm->arrivals, REMEMBERED);
    for (int i = 0; i < SPANS; i++)
        rhythm->usual_tasks[i] += share * (rhythm->tasks[i] - rhythm->usual_tasks[i]);
}

static float between(float low, float high, float part) {
    return low + part * (high - low);
}

/* Rates are read between the two nearest spans. */
Followers rhythm_followers(const Rhythm *rhythm, float span) {
    const float log_of_step = 1.3862944f;
    float at = fast_log((float)greater(span * PER_SPAN[0], 1)) / log_of_step;
    int i = (int)lesser(at, SPANS - 2);
    float part = (float)lesser(at - (float)i, 1), low = PER_SPAN[i], high = PER_SPAN[i + 1];
    return (Followers){
        span * between(rhythm->tasks[i] * low, rhythm->tasks[i + 1] * high, part),
        span * between(rhythm->usual_tasks[i] * low, rhythm->usual_tasks[i + 1] * high, part),
        between(rhythm->work[i] * low, rhythm->work[i + 1] * high, part)};
}
