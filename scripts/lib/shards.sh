# shellcheck shell=bash disable=SC2034
# Sourced by run-slurm and run-parallel: a batch cut into shards, whose parts wait in a folder of its own.
set -euo pipefail

shards=0 jobs='' threads='' parts='' wait=false
launcher_flags=()    # for sbatch or parallel
run_flags=() runs=() # for carom run
declare -A outputs=() # by the flag that names each table

fail() {
  echo "carom shards: $*" >&2
  exit 2
}

usage() {
  cat <<END
Usage: $0 --shards N SCENARIO [flags of carom run] [options]
$1
Name at least one table, with -o, --frames, --events or --summary.
After a failure, give the same command again: only the missing or damaged shards are run.

  --shards N     how many blocks to cut the batch into, at most 10000
  --jobs N       run at most N shards at once
  --parts DIR    where the parts are kept (default: carom-parts, beside a table)
$2
The program is \$CAROM, or else carom on the PATH, or else this project's build.
END
}

# take_option NAME VALUE
take_option() {
  case $1 in
    --shards | --jobs)
      [[ $2 =~ ^[1-9][0-9]{0,3}$ || $2 == 10000 ]] || fail "$1: found '$2'; expected a number from 1 to 10000"
      printf -v "${1#--}" %s "$2"
      ;;
    --parts) parts=$2 ;;
    --launcher) launcher_flags+=("$2") ;;
    --runs) runs+=(--runs "$2") ;;
    *)
      [[ $2 != - && $2 != --* && $2 != /dev/stdout ]] || fail "$1: found '$2'; expected the name of a file"
      outputs[${1/#-o/--output}]=$(realpath --no-symlinks -- "$2")
      ;;
  esac
}

read_options() {
  local name
  while (($#)); do
    name=${1%%=*}
    case $name in
      -h | --help) show_help && exit ;;
      --wait) wait=true ;;
      --shard | --expect | --no-header | --player) fail "$name cannot be used on a batch that is cut into shards" ;;
      --shards | --jobs | --parts | --launcher | --runs | -o | --output | --frames | --events | --summary)
        if [[ $1 == *=* ]]; then set -- "$name" "${1#*=}" "${@:2}"; fi
        [[ ${2-} ]] || fail "$name needs a value"
        take_option "$name" "$2"
        shift
        ;;
      -o*) take_option -o "${1#-o}" ;;
      *) run_flags+=("$1") ;;
    esac
    shift
  done
  ((shards > 0)) || fail "--shards N is required; see --help"
  ((${#outputs[@]})) || fail "name a table to write, with -o, --frames, --events or --summary"
}

check_outputs() {
  local table other word
  for table in "${!outputs[@]}"; do
    [[ -d ${outputs[$table]%/*}/ ]] || fail "$table: the folder of ${outputs[$table]} does not exist"
    for word in "${run_flags[@]}"; do
      if [[ ${outputs[$table]} -ef $word || ${outputs[$table]} -ef ${word#*=} ]]; then
        fail "$table would overwrite $word, which is an input"
      fi
    done
    for other in "${!outputs[@]}"; do
      [[ $table == "$other" || ${outputs[$table]} != "${outputs[$other]}" ]] || fail "$table and $other name one file"
    done
  done
}

# part_name SHARD TABLE. It keeps the table's extension, which decides the format.
part_name() {
  local extension=.part
  if [[ ${outputs[$2],,} =~ \.(csv|json|jsonl|npy)(\.gz)?$ ]]; then extension=${BASH_REMATCH[0]}; fi
  printf -v part '%s.%s%s' "$1" "${2#--}" "$extension"
}

# write_parts FOLDER NAME FLAG...
write_parts() {
  local table tables=()
  for table in "${!outputs[@]}"; do
    part_name "$2" "$table"
    tables+=("$table" "$1/$part")
  done
  [[ ${outputs[--output]-} ]] || tables+=(--output /dev/null)
  "$carom" run --quiet --threads "${threads:-${SLURM_CPUS_PER_TASK:-1}}" "${run_flags[@]}" \
    "${tables[@]}" "${@:3}" </dev/null
}

# Prints a name that changes with anything that decides the tables. An empty shard costs no simulation, and
# its label has carom's own hash of the values, the files' contents and the engine.
batch_name() (
  scratch=$(mktemp -d) || exit
  trap 'rm -rf -- "$scratch"' EXIT
  write_parts "$scratch" probe --runs 0 --shard 1/2 || exit
  { cat -- "$scratch"/*; echo "$shards ${runs[*]}"; } | sha256sum | cut -c 1-16
)

# checksums FOLDER SHARD
checksums() (
  cd -- "$1" || exit
  for table in "${!outputs[@]}"; do part_name "$2" "$table" && cksum -- "$part"; done | LC_ALL=C sort
)

# A shard is done if its parts are all there, with the bytes that it wrote.
is_done() {
  [[ -f $folder/$1.cksum && $(checksums "$folder" "$1" 2>/dev/null) == "$(<"$folder/$1.cksum")" ]]
}

find_missing() {
  local shard
  missing=()
  for ((shard = 1; shard <= shards; shard++)); do is_done "$shard" || missing+=("$shard"); done
}

check_unchanged() {
  [[ $(batch_name) == "${folder##*/}" ]] || fail "shard $1: the scenario, its files or carom changed after the batch began"
}

run_shard() {
  check_unchanged "$1"
  unfinished=$(mktemp -d "$folder/unfinished.XXXXXX")
  trap 'rm -rf -- "$unfinished"' EXIT
  write_parts "$unfinished" "$1" "${runs[@]}" --shard "$1/$shards"
  check_unchanged "$1"
  checksums "$unfinished" "$1" >"$unfinished/$1.cksum"
  mv -f -- "$unfinished"/* "$folder"
}

merge_parts() {
  local table shard names
  find_missing
  ((${#missing[@]} == 0)) || fail "missing shards: ${missing[*]}. Give the same command again to run only those"
  cd -- "$folder"
  for table in "${!outputs[@]}"; do
    names=()
    for ((shard = 1; shard <= shards; shard++)); do part_name "$shard" "$table" && names+=("$part"); done
    "$carom" merge --quiet "${names[@]}" --output "${outputs[$table]}"
  done
  echo "Merged $shards shards. Their parts may now be deleted: $folder" >&2
}

# The job is a script that needs only carom, and in which bash has quoted every name. `job shard I` runs one
# shard, by default that of its place in a Slurm array, and `job merge` joins them.
write_job() {
  {
    echo '#!/usr/bin/env bash'
    echo 'set -euo pipefail'
    declare -p carom folder shards threads run_flags runs outputs
    declare -f fail part_name write_parts batch_name checksums is_done find_missing check_unchanged run_shard merge_parts
    printf 'cd -- %q\n' "$PWD"
    # shellcheck disable=SC2016
    echo 'if [[ $1 == merge ]]; then merge_parts; else run_shard "${2:-$SLURM_ARRAY_TASK_ID}"; fi'
  } >"$folder/job.$$"
  mv -f -- "$folder/job.$$" "$folder/job"
}

# After read_options, leaves `folder` with its job, and the list `missing`.
prepare() {
  local name tables
  check_outputs
  carom=$(command -v -- "${CAROM:-carom}") || carom=${CAROM:-$(dirname "${BASH_SOURCE[0]}")/../../build/release/carom}
  [[ -x $carom ]] || fail "carom was not found; build it, or set CAROM to its path"
  carom=$(realpath --no-symlinks -- "$carom")
  name=$(batch_name) || exit 2
  tables=${outputs[--output]:-${outputs[--summary]:-${outputs[--events]:-${outputs[--frames]}}}}
  folder=$(realpath --canonicalize-missing -- "${parts:-${tables%/*}/carom-parts}/$name")
  mkdir -p -- "$folder" || exit 2
  write_job
  find_missing
  echo "${#missing[@]} of $shards shards to run, in $folder" >&2
}
