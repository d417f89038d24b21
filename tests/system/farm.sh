#!/usr/bin/env bash
# usage: farm.sh GLOWTOOL slurm|openjd
# Runs a printed farm job for real, and compares its frames with a local run's.
# slurm needs root, slurm-wlm and munge, and starts a cluster of its own on loopback. openjd needs openjd-cli.
set -euo pipefail
glowtool=$(realpath "$1")
scheduler=$2
testdata=$(realpath "$(dirname "$0")/../../testdata")
scratch=$(mktemp -d)
chmod 755 "$scratch"
daemons=()
finish() {
  if ((${#daemons[@]})); then kill "${daemons[@]}"; fi
  wait
  rm -rf "$scratch"
}
trap finish EXIT

start_slurm() {
  mungekey --create --keyfile "$scratch/munge.key"
  munged --foreground --force --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
    --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed" 2>"$scratch/munge.log" &
  daemons+=($!)
  export SLURM_CONF=$scratch/slurm.conf
  cat >"$SLURM_CONF" <<CONF
ClusterName=glowtool
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$scratch/munge.socket
SlurmUser=root
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=worker NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=worker Default=YES State=UP
CONF
  echo "CgroupPlugin=cgroup/v1" >"$scratch/cgroup.conf"
  mkdir "$scratch/state" "$scratch/spool"
  for _ in {1..100}; do [[ -S $scratch/munge.socket ]] || sleep 0.1; done
  slurmctld -D >"$scratch/slurmctld.log" 2>&1 &
  daemons+=($!)
  slurmd -D -N worker >"$scratch/slurmd.log" 2>&1 &
  daemons+=($!)
  for _ in {1..60}; do
    [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]] && return
    sleep 0.5
  done
  tail "$scratch"/*.log
  return 1
}

# shellcheck disable=SC2016 # It must stay a name.
folder='a "shot" it'\''s $(touch pwned) `touch pwned` {{Task.Param.X}} é'
mkdir -p "$scratch/$folder"/{"$folder",local}
cd "$scratch/$folder"
for frame in {1001..1005}; do ln -s "$testdata/shot.exr" "$folder/shot.$frame.exr"; done
job=("$folder/shot.####.exr" --crypto 'neon_*=flicker(0,2,1)')
"$glowtool" --quiet "${job[@]}" -o 'local/out.####.exr'
"$glowtool" farm "$scheduler" "${job[@]}" -o "$folder/out.####.exr" --chunk 2 >"$scratch/job.json"

cd "$scratch"
if [[ $scheduler == slurm ]]; then
  start_slurm
  timeout 200 sbatch --wait <job.json
else
  openjd check job.json
  openjd run job.json --step Glow >openjd.log || { cat openjd.log && exit 1; }
  grep -q 'openjd_progress: 100' openjd.log
fi
for frame in {1001..1005}; do cmp "$folder/local/out.$frame.exr" "$folder/$folder/out.$frame.exr"; done
[[ -z $(find . -name pwned) ]]
echo "the $scheduler job wrote the same 5 frames"
