# Runs a PostgreSQL server whose data is in the folder $1, on $PGPORT. It asks for no password, and only loopback reaches it.
set -eu
PATH=$(pg_config --bindir):$PATH
cd "$1"

# PostgreSQL refuses to run as root, which is who runs the tests in many containers.
as_owner=
if [ "$(id -u)" = 0 ]; then
  chown postgres .
  as_owner='setpriv --reuid postgres --regid postgres --clear-groups'
fi

if [ ! -d data ]; then
  $as_owner initdb --pgdata data --username "$PGUSER" --auth trust --no-sync
  echo "create database $PGDATABASE" | $as_owner postgres --single -F -D data postgres
fi
exec $as_owner postgres -F -D data -h "$PGHOST" -k ''
