# snakemake --profile profiles/slurm --configfile STUDY.yaml
# Rules ask for memory and time by the size of their input, and for more on each retry.
# Add your cluster's account and partition under default-resources, as slurm_account and slurm_partition.
executor: slurm
jobs: 50
local-cores: 2
retries: 2
latency-wait: 60
