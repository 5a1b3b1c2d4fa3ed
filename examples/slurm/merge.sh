#!/bin/sh
# Joins the shards in a folder into a table, a CSV file and a report: merge.sh FOLDER
set -eu

folder=$1
exec "${GRIDPLY:-gridply}" merge "$folder"/part-*.jsonl --csv "$folder/runs.csv" --html "$folder/report.html"
