/* What a task costs in money and energy. */
#pragma once

typedef struct {
    double cost;          /* money */
    double energy;        /* joules: on its device, and on its node above the idle power */
    double device_energy; /* joules: the part spent on its device */
} Expense;

static inline void expense_add(Expense *total, Expense more) {
    total->cost += more.cost;
    total->energy += more.energy;
    total->device_energy += more.device_energy;
}
