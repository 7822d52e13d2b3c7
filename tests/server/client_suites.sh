#!/usr/bin/env bash
# Runs the tests of real AMQP clients against acklab serve. Run it with `./dev suites`.
#
#   client_suites.sh ACKLAB FOLDER [--port N] [SUITE...]
#
# The suites are downloaded into FOLDER. With --port, they test the broker that already listens on
# that port of 127.0.0.1. That shows which of them pass on a real RabbitMQ.
set -euo pipefail
acklab=$1 folder=$2 port=
shift 2
if [[ ${1:-} == --port ]]; then
    port=$2
    shift 2
fi
(($#)) || set -- amqplib pika py-amqp amqp091-go
mkdir -p "$folder"
cd "$folder"

# Unpacks the authors' own archive of a Debian source package into the folder of that name. It uses
# the system's mirrors, and changes none of apt's files.
fetch_debian_source() {
    [[ ! -d $1 ]] || return 0
    mkdir -p apt/lists/partial
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
        sort -u >apt/sources.list
    local options=(-qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts=-
                   -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt")
    apt-get "${options[@]}" update
    (cd apt && apt-get "${options[@]}" source --tar-only "$1")
    mkdir -p "$1.part"
    tar -xf apt/"$1"_*.orig.tar.* -C "$1.part" --strip-components=1
    mv "$1.part" "$1"
}

run_pytest() {
    /usr/bin/python3 -m pytest -q -p no:cacheprovider --disable-warnings --tb=short "$@"
}

suite_amqplib() {
    [[ -x node_modules/.bin/mocha ]] ||
        npm install --prefix . --silent --no-audit --no-fund --ignore-scripts amqplib@0.10.5 mocha@9.2.2
    URL="amqp://127.0.0.1:$port?frameMax=131072" node_modules/.bin/mocha --ui tdd --reporter dot \
        --timeout 30s --exit node_modules/amqplib/test/{channel_api,callback_api}.js
}

# The port is written in pika's tests, so they run from a copy that has the right one. The test
# that is left out fails on RabbitMQ 4.2 too, which closes only the channel.
suite_pika() {
    fetch_debian_source python-pika
    rm -rf pika-copy
    cp -r python-pika pika-copy
    cd pika-copy
    sed -i "s/\b5672\b/$port/" tests/acceptance/*.py tests/base/*.py
    PIKA_TEST_TLS=false run_pytest tests/acceptance/{blocking_adapter_test,async_adapter_tests}.py \
        -k 'not TestInvalidExchangeTypeRaisesConnectionClosed'
}

# Its tests of TLS are left out. acklab has no TLS, and some of them call a public server.
suite_py-amqp() {
    fetch_debian_source python-amqp
    cd python-amqp
    RABBITMQ_HOST=127.0.0.1 RABBITMQ_5672_TCP=$port run_pytest t/integration/test_rmq.py -k 'not tls'
}

suite_amqp091-go() {
    local names
    cd /usr/share/gocode/src/github.com/rabbitmq/amqp091-go
    names=$(sed -n 's/^func \(Test[A-Za-z0-9]*\)(.*/\1/p' integration_test.go connection_test.go |
        paste -sd '|')
    AMQP_URL=amqp://guest:guest@127.0.0.1:$port/ GO111MODULE=off GOPATH=/usr/share/gocode \
        go test -tags integration -vet=off -count=1 -v -run "^($names)\$" . | grep -v '^=== \|^    '
}

if [[ -z $port ]]; then
    : >serve.log
    "$acklab" serve --no-window --port 0 --set broker.version=4.2 >serve.log &
    server=$!
    trap 'kill "$server"' EXIT
    until port=$(grep -om1 '127\.0\.0\.1:[0-9]*' serve.log); do
        kill -0 "$server"
        sleep 0.05
    done
    port=${port#*:}
fi

status=0
for suite in "$@"; do
    if ! declare -F "suite_$suite" >/dev/null; then
        echo "There is no suite named $suite. There are amqplib, pika, py-amqp and amqp091-go." >&2
        exit 2
    fi
    echo "== $suite"
    "suite_$suite" &
    wait $! || status=1
done
exit "$status"
