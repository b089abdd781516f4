#include "base/sum_tree.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

static uint64_t priority(const SumNode *node) {
    uint64_t mixed = node->serial * UINT64_C(0x9e3779b97f4a7c15);
    return (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

static bool goes_right(const SumNode *node, const SumNode *of) {
    return node->key > of->key || (node->key == of->key && node->serial > of->serial);
}

static SumNode *summed(SumNode *node) {
    Sums left = sum_tree_total(node->child[0]), right = sum_tree_total(node->child[1]);
    node->sums = (Sums){left.weight + node->weight + right.weight,
                        left.moment + node->weight * node->key + right.moment};
    return node;
}

static SumNode *with(SumNode *root, SumNode *node) {
    if (!root)
        return summed(node);
    int side = goes_right(node, root);
    SumNode *child = root->child[side] = with(root->child[side], node);
    if (child != node || priority(child) < priority(root))
        return summed(root);
    root->child[side] = child->child[!side];
    child->child[!side] = summed(root);
    return summed(child);
}

static SumNode *merged(SumNode *left, SumNode *right) {
    if (!left || !right)
        return left ? left : right;
    if (priority(left) > priority(right)) {
        left->child[1] = merged(left->child[1], right);
        return summed(left);
    }
    right->child[0] = merged(left, right->child[0]);
    return summed(right);
}

static SumNode *without(SumNode *root, const SumNode *node) {
    if (root == node)
        return merged(root->child[0], root->child[1]);
    int side = goes_right(node, root);
    root->child[side] = without(root->child[side], node);
    return summed(root);
}

void sum_tree_add(SumNode **tree, SumNode *node, double key, double weight, uint64_t serial) {
    *node = (SumNode){.key = key, .weight = weight, .serial = serial};
    *tree = with(*tree, node);
}

void sum_tree_remove(SumNode **tree, SumNode *node) {
    *tree = without(*tree, node);
}

Sums sum_tree_up_to(const SumNode *tree, double limit) {
    Sums sums = {0, 0};
    while (tree) {
        bool within = tree->key <= limit;
        if (within) {
            Sums left = sum_tree_total(tree->child[0]);
            sums.weight += left.weight + tree->weight;
            sums.moment += left.moment + tree->weight * tree->key;
        }
        tree = tree->child[within];
    }
    return sums;
}

double sum_tree_key_from_top(const SumNode *tree, double weight) {
    while (tree) {
        double above = sum_tree_total(tree->child[1]).weight;
        if (above > weight) {
            tree = tree->child[1];
        } else if (above + tree->weight > weight) {
            return tree->key;
        } else {
            weight -= above + tree->weight;
            tree = tree->child[0];
        }
    }
    return -INFINITY;
}
