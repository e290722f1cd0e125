#!/usr/bin/env bash
#SBATCH --job-name=sweep
#SBATCH --array=1-8
#SBATCH --cpus-per-task=4
#SBATCH --time=2:00:00
#SBATCH --requeue

# Keep this equal to the end of --array above. SLURM_ARRAY_TASK_COUNT will not do: when only some
# tasks are resubmitted, as by `sbatch --array=3,7 sweep.sbatch`, it counts only those.
shards=8

# A requeued or resubmitted task continues from the checkpoint. When all have ended:
#   beliefbench report shard-*.json --output sweep.html
beliefflow-mlp --data mnist,mnist-random --seeds 10 --learning-rate 0.01,0.03,0.1,0.3 \
  --threads "$SLURM_CPUS_PER_TASK" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
  --checkpoint saved --json "shard-$SLURM_ARRAY_TASK_ID.json"
