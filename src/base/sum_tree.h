/* A sorted set of weighted keys that gives sums over the keys below a limit in logarithmic time.
 * It is a treap whose nodes live inside its items. */
#pragma once

#include <stdint.h>

typedef struct {
    double weight;
    double moment; /* of weight * key */
} Sums;

typedef struct SumNode {
    struct SumNode *child[2];
    double key, weight;
    Sums sums; /* of the subtree */
    uint64_t serial;
} SumNode;

/* A tree is a pointer to its root, NULL when empty. No two nodes of it may have the same serial. */
void sum_tree_add(SumNode **tree, SumNode *node, double key, double weight, uint64_t serial);
void sum_tree_remove(SumNode **tree, SumNode *node);

static inline Sums sum_tree_total(const SumNode *tree) {
    return tree ? tree->sums : (Sums){0, 0};
}

/* Over the keys that are at most `limit`. */
Sums sum_tree_up_to(const SumNode *tree, double limit);

/* The greatest key such that it and those above it weigh more than `weight`; else -INFINITY. */
double sum_tree_key_from_top(const SumNode *tree, double weight);
