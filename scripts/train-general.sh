#!/bin/sh
# Rebuilds the shipped policy, in about sixty CPU-minutes. Build skedge again to embed it.
# Usage: scripts/train-general.sh [BUILD_FOLDER [DIVISOR]]; each effort is divided by DIVISOR.
set -eu
skedge=$(realpath "${1:-build}")/skedge
divisor=${2:-1}
cd "$(dirname "$0")/../policies/general"
trap 'rm -rf ./*.csv mixed growing.safetensors' EXIT
python3 make_logs.py
python3 make_mixed.py mixed 1 110
rm mixed/steady-* mixed/uneven-fifo-*

# stage MILLIONS_OF_TASKS SETTINGS SCENARIO...
stage() {
    settings="effort: $(($1 * 1000000 / divisor)), $2"
    shift 2
    "$skedge" train "$@" --holdout 0.05 --no-score -o growing.safetensors \
        --set "agents.ranker={$settings}"
}

# The same, changing only the set of weights that these scenarios use.
special() {
    effort=$1 settings=$2
    shift 2
    stage "$effort" "specialise: true, $settings" "$@" --from growing.safetensors
}

stage 160 'from_general: false, generations: 300, noise: 0.08, learning_rate: 0.015' \
    pool pool pool plain/*.yaml
special 200 'episode_tasks: 4000, generations: 300, noise: 0.09, learning_rate: 0.014' uneven/*.yaml
special 420 'episode_tasks: 4000, generations: 250, noise: 0.1, learning_rate: 0.009' \
    uneven/*.yaml --seed 2
special 90 'episode_tasks: 6000, noise: 0.09, learning_rate: 0.015' unsure/blind.yaml unsure/*.yaml
special 40 'episode_tasks: 6000, noise: 0.09, learning_rate: 0.015' \
    sorting/sorted.yaml sorting/*.yaml
special 130 'episode_tasks: 7500, noise: 0.09' sharing/shared.yaml sharing/shared.yaml sharing/*.yaml
special 400 'episode_tasks: 7500, noise: 0.1, learning_rate: 0.009' sharing/shared.yaml \
    sharing/shared.yaml sharing/shared.yaml sharing/shared.yaml sharing/shared.yaml sharing/*.yaml \
    --seed 2
special 70 'noise: 0.09, learning_rate: 0.02' sending/uploads.yaml sending/quiet.yaml \
    sending/crowded.yaml sending/heavy.yaml

brief='episode_tasks: 2500, generations: 120, noise: 0.1, learning_rate: 0.022'
special 60 "$brief" mixed/uneven-sjf-*
special 100 "$brief" mixed/uneven-ps-* logged/guessed.yaml
special 200 "$brief" mixed/uneven-mixed-* logged/linked.yaml logged/hinted*.yaml

special 90 'noise: 0.05, learning_rate: 0.008' devices/*.yaml

special 100 'generations: 300, noise: 0.08, learning_rate: 0.016' swamped/small.yaml
special 100 'generations: 300, noise: 0.08' swamped/small.yaml --seed 2
special 150 'generations: 300, noise: 0.075' edge
special 240 'noise: 0.07, learning_rate: 0.008' edge swamped/sparing.yaml swamped/sparing.yaml \
    swamped/lasting.yaml one-queue/single.yaml --seed 2
special 80 'noise: 0.06, learning_rate: 0.01' one-queue/*.yaml

# Only a start for rankers that hold. What is left to gain there is small beside chance.
special 150 'hold: true, noise: 0.09, learning_rate: 0.008' pool
special 200 'hold: true, noise: 0.1, learning_rate: 0.009' pool --seed 2
special 300 'hold: true, noise: 0.1, learning_rate: 0.009' pool --seed 3

# This changes no weight. It turns holding off, and records every scenario in the file.
special 0 'hold: false' pool edge ./*/*.yaml
mv growing.safetensors ../ranker-general.safetensors
