#!/bin/sh
# Runs an experiment as a Slurm job array, and merges the results when the last shard has ended.
# Submit it again to finish what was cut off: each shard resumes from its results file.
set -eu

if [ $# -lt 3 ]; then
    echo "usage: $0 EXPERIMENT.toml FOLDER SHARDS [options for sbatch...]" >&2
    exit 2
fi
experiment=$1 folder=$2 shards=$3
shift 3
here=$(dirname "$0")
mkdir -p "$folder"

array=$(sbatch --parsable --job-name=gridply --array="1-$shards" --output="$folder/part-%a.log" "$@" \
    "$here/shard.sh" "$experiment" "$folder" "$shards")
# On a federation, the cluster's name follows the job's number.
sbatch --job-name=gridply-merge --dependency="afterany:${array%%;*}" --output="$folder/merge.log" "$@" \
    "$here/merge.sh" "$folder"
