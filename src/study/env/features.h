/* What an environment shows of a decision: named features, scaled for a neural network. */
#pragma once

#include "base/text.h"
#include "view/decision.h"

enum { MAX_ENV_FEATURES = 32 };

/* A value x is shown as log(1 + x / unit), up to this. What cannot be had reads as this too. */
#define ENV_FEATURE_CAP 10.0F

typedef struct {
    const char *name;
    double unit; /* 0 for what is typical of the model */
} FeatureChoice;

typedef struct {
    const char *name;
    int kind;
    bool per_candidate; /* it has a value for each, and not just one */
    double unit, per_unit;
} EnvFeature;

typedef struct {
    int count;
    EnvFeature of[MAX_ENV_FEATURES];
    int width; /* values in all */
} EnvFeatures;

/* With no choices, the default ones. */
Status env_features_choose(EnvFeatures *features, const Model *model, const FeatureChoice *choices,
                           int count, Error *error);

/* Writes `width` values; zeros for a NULL decision. */
void env_features_read(const EnvFeatures *features, const Decision *decision, float *values);

/* Writes 1 for each allowed candidate, else 0; all ones for a NULL decision. */
void env_mask_read(const Model *model, const Decision *decision, int8_t *mask);

/* The seconds that count as one. */
double env_time_unit(const Model *model);

/* The two halves of env_features_read: the ratios to the units, and what is shown for them. */
void env_features_gather(const EnvFeatures *features, const Decision *decision, float *values);
void env_compress(float *values, size_t count);
