#!/bin/sh
# Proves one level on a cluster: a first solution, then a Slurm job array with a job for each part, then their merge.
# A part that is requeued goes on from its checkpoint. Submit it all again to finish parts that ran out of time.
# sbatch takes its own options from the environment, such as SBATCH_TIMELIMIT and SBATCH_PARTITION.
set -eu

if [ $# -lt 3 ]; then
    echo "usage: $0 FOLDER PARTS PUZZLE [LEVELS] [options for solve...]" >&2
    exit 2
fi
folder=$1 parts=$2 step=$(dirname "$0")/proof-step.sh
mkdir -p "$folder"

submit() {
    job=$(sbatch --parsable --requeue --open-mode=append "$@")
    # On a federation, the cluster's name follows the job's number.
    job=${job%%;*}
}
submit --job-name=gridply-first --output="$folder/first.log" "$step" first "$@"
submit --job-name=gridply-part --output="$folder/part-%a.log" --dependency="afterok:$job" --kill-on-invalid-dep=yes \
    --array="1-$parts" "$step" part "$@"
submit --job-name=gridply-merge --output="$folder/merge.log" --dependency="afterany:$job" "$step" merge "$@"
echo "Job $job will write $folder/proof.json"
