#!/bin/sh
# One sweep as a Slurm job array: sbatch sweep.sbatch [MORE OPTIONS]
#
# Every task must see the folder `study`; the last one to end writes study/results.csv. If some
# run out of time, submit the script again: finished cells are not repeated.
#SBATCH --job-name=skedge-sweep
#SBATCH --array=1-5
#SBATCH --cpus-per-task=4
#SBATCH --mem=2G
#SBATCH --time=01:00:00

exec skedge sweep edge \
    --vary devices.device.count=20..100:20 \
    --vary network.access.rate=10Mbit/s,14Mbit/s \
    --out study \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --threads "$SLURM_CPUS_PER_TASK" "$@"
