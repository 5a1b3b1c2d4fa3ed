#!/bin/sh
# One step of a proof in parts: proof-step.sh STEP FOLDER PARTS PUZZLE [LEVELS] [options for solve...]
# STEP is `first`, a part's number, `part` for the job's place in its Slurm array, or `merge`.
# Any step may be run again at any time. GRIDPLY names the binary, if that is not on the path.
set -eu

step=$1 folder=$2 parts=$3 gridply=${GRIDPLY:-gridply}
shift 3
mkdir -p "$folder"

case $step in
first)
    # A good solution spares every part the search for one of its own. Status 3 only says that the time is up.
    [ -s "$folder/first.json" ] ||
        "$gridply" solve "$@" --time-limit "${FIRST_TIME:-1m}" --json --output "$folder/first.json" || [ $? -eq 3 ]
    ;;
merge)
    exec "$gridply" merge "$folder"/part-*.json --json --output "$folder/proof.json"
    ;;
*)
    [ "$step" != part ] || step=$SLURM_ARRAY_TASK_ID
    # With exec, the SIGTERM of a requeue or a time limit reaches gridply, which then saves.
    exec "$gridply" solve "$@" --part "$step/$parts" --beat "$folder/first.json" \
        --checkpoint "$folder/part-$step.checkpoint" --json --output "$folder/part-$step.json"
    ;;
esac
