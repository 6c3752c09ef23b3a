#!/bin/bash
# Runs a command beside a Spark cluster of two executors on loopback, and stops the cluster after it.
#
#   bench/spark/cluster.sh go -C bench test ./spark
#
# The command finds the cluster in $SPARK_MASTER. Unless SPARK_HOME is set, Spark is taken from
# $SPARK_PREFIX, and first installed there from conda-forge with micromamba if it is absent.
set -euo pipefail

if [ -z "${SPARK_HOME:-}" ]; then
	prefix=${SPARK_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/sqlc-gen-bench/spark}
	[ -x "$prefix/bin/spark-sql" ] || micromamba create -q -y -p "$prefix" -c conda-forge 'pyspark=4.1' openjdk=21 >&2
	export JAVA_HOME=$prefix/lib/jvm
	SPARK_HOME=$("$prefix/bin/python" -c 'import importlib.util as u; print(u.find_spec("pyspark").submodule_search_locations[0])')
fi

work=$(mktemp -d)
daemons=()
stop() {
	kill "${daemons[@]}" 2>/dev/null || true
	wait
	rm -rf "$work"
}
trap stop EXIT

mkdir "$work/conf"
cat >"$work/conf/spark-defaults.conf" <<CONF
spark.driver.host 127.0.0.1
spark.driver.bindAddress 127.0.0.1
spark.ui.enabled false
spark.master.rest.enabled false
spark.sql.catalogImplementation in-memory
spark.sql.warehouse.dir $work/warehouse
spark.executor.cores 1
spark.executor.memory ${SPARK_HEAP:-1g}
spark.executor.memoryOverhead ${SPARK_OVERHEAD:-1g}
spark.scheduler.minRegisteredResourcesRatio 1
spark.scheduler.maxRegisteredResourcesWaitingTime 120s
spark.cores.max 2
CONF
export SPARK_HOME SPARK_CONF_DIR=$work/conf SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1 SPARK_LOCAL_DIRS=$work
export SPARK_DAEMON_JAVA_OPTS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' SPARK_SCALA_VERSION=2.13

# start runs one of Spark's daemons, and waits for a line of its log. Their status pages
# cannot be turned off, so each takes any free port of the loopback address.
start() {
	local log=$work/$1.log ready=$2 class=org.apache.spark.deploy.$1
	shift 2
	"$SPARK_HOME/bin/spark-class" "$class" --host 127.0.0.1 --port 0 --webui-port 0 "$@" >"$log" 2>&1 &
	daemons+=($!)
	until grep -qs "$ready" "$log"; do
		kill -0 $! || { cat "$log" >&2; exit 1; }
		sleep 0.2
	done
}

start master.Master 'Starting Spark master at'
SPARK_MASTER=$(grep -o -m1 'spark://127.0.0.1:[0-9]*' "$work/master.Master.log")
start worker.Worker 'Successfully registered with master' --cores 2 --memory 64g --work-dir "$work/executors" "$SPARK_MASTER"
export SPARK_MASTER SPARK_WORKER_PID=$!
"$@"
