#!/bin/sh
# Pulls, builds, publishes, notifies, mails and seals. docs/recipes.md explains the variables.
# Run it as often as you like: notify and email remember what they sent, and seal adds only what is new.
# Bad news must still reach its readers, so a step that fails only fails the job at the end.
set -u
: "${REPORTS_HOME:?must name the folder that holds content}"
: "${REPORTS_TARGET:?must say where to publish}"
: "${REPORTS_URL:?must be the web address of the target}"
cd "$REPORTS_HOME" || exit 2

status=0
keep_days=${REPORTS_KEEP_DAYS:-90}

# Says whether site.toml has this table, however the file is spaced, quoted or encoded.
has_table() {
  LC_ALL=C tr -cd '\n#.=[]{A-Za-z' <content/site.toml | grep -Eq "^\[?$1(]|\.|=\{)"
}

# Notes a command's exit code. It succeeds if the command did its work, even with unreadable input or a missed target.
step() {
  tallybook "$@"
  code=$?
  [ "$code" -eq 0 ] && return 0
  echo "tallybook $1 exited with $code" >&2
  case $code in
    3 | 4)
      # Alerts tell of trouble once, so the job need not fail for it every night. They cannot tell of a partial pull.
      if [ "$1" = pull ] || ! has_table notify; then
        [ "$status" -eq 1 ] || status=$code
      fi
      ;;
    *)
      status=1
      return 1
      ;;
  esac
}

if [ "${REPORTS_PULL:-yes}" = yes ]; then
  step pull content
fi

link=
if step build content --out site; then
  link=$(tallybook publish site "$REPORTS_TARGET" --base-url "$REPORTS_URL" --keep-days "$keep_days") || status=1
fi

if [ -n "${REPORTS_SYSTEMS_TARGET:-}" ] && step build content --each-system --out sites; then
  for site in sites/*; do
    step publish "$site" "${REPORTS_SYSTEMS_TARGET%/}/${site#sites/}" --keep-days "$keep_days"
  done
fi

# Each has a state of its own, so that damage to one cannot silence the other.
if has_table notify; then
  step notify content --state notified.json ${link:+--link "$link"}
fi
if has_table email; then
  step email content --state mailed.json ${link:+--link "$link"}
fi

# This adds a seal when a month has ended or its records have changed, and otherwise nothing.
step seal content --archive archive ${REPORTS_SEAL_KEY:+--key "$REPORTS_SEAL_KEY"} &&
  step publish archive "$REPORTS_TARGET" --base-url "$REPORTS_URL"

step check content
exit "$status"
