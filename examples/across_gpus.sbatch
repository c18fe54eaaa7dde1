#!/usr/bin/env bash
# For Slurm: two machines with eight GPUs each. Submit it from the checkout, and add your cluster's partition and modules.
#SBATCH --job-name=across_gpus
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --time=00:10:00
set -euo pipefail

nvcc -arch=native --extended-lambda -Iinclude -ccbin mpicxx examples/across_gpus.cu -lnccl -o across_gpus
export NCCL_DEBUG=WARN
mpirun ./across_gpus
