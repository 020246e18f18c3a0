#!/usr/bin/env bash
# Runs a campaign or a sweep as a Slurm job array, waits, and merges the shards into a corpus.
# Its exit code is the merge's. SBATCH_* variables choose the partition and the time limit.
#
#   slurm.sh 64 corpus fuzz --time 8h
#   slurm.sh 16 corpus check mod.cpp --type f16 --engine sweep
set -euo pipefail

if [[ ${1:-} == --task ]]; then
  work=$2 corpus=$3 command=$4
  shift 4
  own=$work/$SLURM_ARRAY_TASK_ID
  # Beside the corpus, so that the paths in its reproducers still hold.
  copy=$corpus.shard-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID
  cp -r -- "$corpus" "$copy"
  rm -rf -- "$copy/reports"
  ln -s -- "$copy" "$own"
  if [[ $command == fuzz ]]; then place=--corpus; else place=--save; fi
  exec modcheck "$command" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" "$place" "$copy" "$@"
fi

if (($# < 3)); then
  echo "usage: $0 SHARDS CORPUS fuzz|check [OPTION...]" >&2
  exit 2
fi
shards=$1
mkdir -p -- "$2"
corpus=$(realpath -- "$2")
shift 2
work=$(mktemp -d "$PWD/modcheck-slurm.XXXXXX")

# A shard that finds a fault exits 1, and one that was lost is named by the merge.
sbatch --wait --job-name modcheck --array "1-$shards" --cpus-per-task "${MODCHECK_CORES:-1}" \
  --output "$work/%a.log" "$0" --task "$work" "$corpus" "$@" >&2 || true

mapfile -t copies < <(find "$work" -type l -exec readlink {} +)
status=0
modcheck merge "${copies[@]:-$work}" --into "$corpus" || status=$?
if ((status <= 1)); then
  rm -rf -- "${copies[@]}" "$work"
else
  echo "The shards' logs and corpora are kept under $work" >&2
fi
exit "$status"
