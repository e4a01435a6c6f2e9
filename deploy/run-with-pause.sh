#!/bin/sh
# Runs the bot under Compose, and holds a failure back from Docker, which would restart it at once.
# Discord resets a token after 1,000 logins in a day, and every start uses one for each shard.
pause=${1:?give the seconds to wait after a crash}

trap 'kill -TERM "$child"; wait "$child"; exit $?' TERM INT

drawodds run &
child=$!
wait "$child"
status=$?

case $status in
    0) exit 0 ;;
    2) pause=infinity; echo "Not restarting. Correct the mistake above, then recreate the container." >&2 ;;
    # Status 3 has spent five logins for each shard, not one.
    3) pause=$((pause * 10)); echo "Discord refused the session. Restarting in $pause seconds." >&2 ;;
    *) echo "The bot stopped with status $status. Restarting in $pause seconds." >&2 ;;
esac
sleep "$pause" &
child=$!
wait "$child"
exit "$status"
