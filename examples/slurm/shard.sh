#!/bin/sh
# One shard of an experiment: shard.sh EXPERIMENT.toml FOLDER SHARDS [SHARD]
# Under Slurm, SHARD is the job's place in its array. GRIDPLY names the binary, if that is not on the path.
set -eu

experiment=$1 folder=$2 shards=$3 shard=${4:-$SLURM_ARRAY_TASK_ID}
mkdir -p "$folder"

status=0
"${GRIDPLY:-gridply}" compare "$experiment" --shard "$shard/$shards" --results "$folder/part-$shard.jsonl" || status=$?
# Status 3 says that a run met its limit, which is a result like any other.
[ "$status" -eq 3 ] || exit "$status"
