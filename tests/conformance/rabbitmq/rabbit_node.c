#include "conformance/rabbitmq/rabbit_node.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "platform/file.h"

extern char **environ;

static const Micros BOOT_LIMIT_US = 5 * MINUTE;

static RabbitNode *_Atomic current; /* for whichever thread exits first */

Micros clock_now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

void sleep_for(Micros time_us) {
    nanosleep(&(struct timespec){time_us / SECOND, time_us % SECOND * 1000}, NULL);
}

static struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

bool find_free_ports(uint16_t ports[3]) {
    int sockets[3];
    bool found = true;
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        struct sockaddr_in address = loopback(0);
        socklen_t size = sizeof address;
        sockets[i] = socket(AF_INET, SOCK_STREAM, 0);
        found &= bind(sockets[i], (struct sockaddr *)&address, size) == 0 &&
                 getsockname(sockets[i], (struct sockaddr *)&address, &size) == 0;
        ports[i] = ntohs(address.sin_port);
    }
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        close(sockets[i]);
    }
    return found;
}

static bool listening(uint16_t port) {
    const struct sockaddr_in address = loopback(port);
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    const bool connected = connect(probe, (const struct sockaddr *)&address, sizeof address) == 0;
    close(probe);
    return connected;
}

typedef struct {
    char text[512];
} PathText;

static PathText path_in(const RabbitNode *server, const char *name) {
    PathText path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s", server->folder, name);
    return path;
}

static bool write_file(const RabbitNode *server, const char *name, const char *content) {
    Problems problems = {0};
    const bool written =
        file_replace(path_in(server, name).text, content, strlen(content), &problems);
    if (!written) {
        (void)fprintf(stderr, "cannot write %s: %s\n", path_in(server, name).text,
                      problems_first(&problems));
    }
    problems_free(&problems);
    return written;
}

static void show_output(const RabbitNode *server, const char *name) {
    Text output = {0};
    file_read(path_in(server, name).text, MAX_FILE_BYTES, &output, NULL);
    (void)fputs(text_string(&output), stderr);
    array_free(&output);
}

/* In a process group of its own, with its output in that file. Returns 0 if it cannot be run. */
static pid_t spawn(const RabbitNode *server, const char *output, const char *const *arguments) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, path_in(server, output).text,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    pid_t pid = 0;
    const int error =
        posix_spawnp(&pid, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        (void)fprintf(stderr, "cannot run %s: %s\n", arguments[0], strerror(error));
    }
    return error ? 0 : pid;
}

static bool control(const RabbitNode *server, const char *command, const char *argument) {
    const char *output = "control.out";
    const pid_t pid =
        spawn(server, output, (const char *[]){"rabbitmqctl", command, argument, NULL});
    int status = 0;
    const bool worked = pid && waitpid(pid, &status, 0) == pid && status == 0;
    if (!worked) {
        show_output(server, output);
    }
    return worked;
}

static void set_number(const char *variable, unsigned number) {
    char digits[16];
    (void)snprintf(digits, sizeof digits, "%u", number);
    setenv(variable, digits, 1);
}

static void set_environment(const RabbitNode *server, const uint16_t ports[3]) {
    static const char *const FILES[][2] = {
        {"HOME", ""},
        {"RABBITMQ_CONF_ENV_FILE", "env.conf"},
        {"RABBITMQ_CONFIG_FILE", "rabbitmq.conf"},
        {"RABBITMQ_ADVANCED_CONFIG_FILE", "advanced.config"},
        {"RABBITMQ_ENABLED_PLUGINS_FILE", "plugins"},
        {"RABBITMQ_MNESIA_BASE", "data"},
        {"RABBITMQ_LOG_BASE", "log"},
        {"ERL_CRASH_DUMP", "crash.dump"},
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        setenv(FILES[i][0], path_in(server, FILES[i][1]).text, 1);
    }
    set_number("RABBITMQ_DIST_PORT", ports[1]);
    set_number("ERL_EPMD_PORT", ports[2]);
    setenv("ERL_EPMD_ADDRESS", "127.0.0.1", 1);
    setenv("RABBITMQ_NODENAME", "acklab@localhost", 1);
    /* One scheduler, which does not spin, makes the broker as repeatable and as light as it gets.
     */
    const char *erlang = "+S 1:1 +sbwt none +sbwtdcpu none +sbwtdio none -start_epmd false "
                         "-kernel inet_dist_use_interface {127,0,0,1}";
    setenv("RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS", erlang, 1);
    setenv("RABBITMQ_CTL_ERL_ARGS", erlang, 1);
}

static bool configure(const RabbitNode *server) {
    char settings[256];
    char advanced[128];
    (void)snprintf(settings, sizeof settings,
                   "listeners.tcp.default = 127.0.0.1:%u\n"
                   "distribution.listener.interface = 127.0.0.1\n"
                   "log.file.level = error\n",
                   server->port);
    (void)snprintf(advanced, sizeof advanced, "[{rabbit, [{channel_tick_interval, %d}]}].\n",
                   (int)(server->tick_us / MILLISECOND));
    return write_file(server, "rabbitmq.conf", settings) &&
           write_file(server, "advanced.config", advanced) &&
           write_file(server, "plugins", "[].\n");
}

static void kill_all(void) {
    if (current && current->node) {
        kill(-current->node, SIGKILL);
    }
    if (current && current->port_mapper) {
        kill(current->port_mapper, SIGKILL);
    }
}

static void on_abort(int number) {
    kill_all();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* A thread takes the interruptions, so that it is free to clear up. */
static void *await_interruption(void *signals) {
    int number = 0;
    sigwait(signals, &number);
    exit(2);
}

static void on_exit_destroy(void) {
    if (current) {
        rabbit_destroy(current);
    }
}

static void guard(RabbitNode *server) {
    static sigset_t interruptions;
    current = server;
    (void)atexit(on_exit_destroy);
    (void)signal(SIGABRT, on_abort);
    (void)signal(SIGPIPE, SIG_IGN);
    sigemptyset(&interruptions);
    sigaddset(&interruptions, SIGINT);
    sigaddset(&interruptions, SIGTERM);
    sigaddset(&interruptions, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &interruptions, NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, await_interruption, &interruptions);
    pthread_detach(thread);
}

bool rabbit_resume(RabbitNode *server) {
    server->node = spawn(server, "server.out", (const char *[]){"rabbitmq-server", NULL});
    const Micros limit_us = clock_now_us() + BOOT_LIMIT_US;
    while (server->node && clock_now_us() < limit_us) {
        if (listening(server->port)) {
            return true;
        }
        server->node = waitpid(server->node, NULL, WNOHANG) ? 0 : server->node;
        sleep_for(100 * MILLISECOND);
    }
    (void)fputs("RabbitMQ did not start\n", stderr);
    show_output(server, "server.out");
    return false;
}

bool rabbit_start(RabbitNode *server, Micros tick_us) {
    uint16_t ports[3];
    const char *temporary = getenv("TMPDIR");
    *server = (RabbitNode){.tick_us = tick_us};
    (void)snprintf(server->folder, sizeof server->folder, "%s/acklab-rabbitmq-XXXXXX",
                   temporary ? temporary : "/tmp");
    if (!find_free_ports(ports) || !mkdtemp(server->folder)) {
        perror("cannot make room for RabbitMQ");
        return false;
    }
    guard(server);
    server->port = ports[0];
    set_environment(server, ports);
    server->port_mapper = spawn(server, "epmd.out", (const char *[]){"epmd", NULL});
    return server->port_mapper && configure(server) && rabbit_resume(server);
}

void rabbit_stop(RabbitNode *server, bool clean) {
    if (server->node) {
        /* The start script passes a polite signal on, and waits for the node. */
        kill(clean ? server->node : -server->node, clean ? SIGTERM : SIGKILL);
        waitpid(server->node, NULL, 0);
        server->node = 0;
        server->alarm_on = false;
        while (listening(server->port)) {
            sleep_for(10 * MILLISECOND);
        }
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void rabbit_destroy(RabbitNode *server) {
    kill_all();
    rabbit_stop(server, false);
    if (server->port_mapper) {
        waitpid(server->port_mapper, NULL, 0);
    }
    nftw(server->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    current = NULL;
}

bool rabbit_alarm(RabbitNode *server, bool on) {
    server->alarm_on = on;
    return control(server, "set_vm_memory_high_watermark", on ? "0" : "0.9");
}

static void append(Arena *arena, Json *definitions, const char *key, Json entry) {
    const Json none = json_list(arena, NULL, 0);
    const Json *list = json_get(definitions, key) ? json_get(definitions, key) : &none;
    const Json longer = json_splice(arena, list, list->children.count, 0, &entry);
    *definitions = json_with(arena, definitions, json_keyed(key, longer));
}

static void append_vhost(Arena *arena, Json *all, Vhost vhost) {
    const Json anything = json_string(".*");
    const Json name = json_keyed("name", json_string(vhost.name));
    const Json place = json_keyed("vhost", json_string(vhost.name));
    const Json rights[] = {json_keyed("user", json_string("guest")), place,
                           json_keyed("configure", anything), json_keyed("write", anything),
                           json_keyed("read", anything)};
    append(arena, all, "vhosts", json_object(arena, &name, 1));
    append(arena, all, "permissions", json_object(arena, rights, COUNT_OF(rights)));
    for (uint32_t i = 0; vhost.definitions && i < vhost.definitions->children.count; i++) {
        const Json *list = &vhost.definitions->children.items[i];
        ARRAY_EACH (const Json, entry, &list->children) {
            if (strcmp(list->key, "vhosts") != 0) {
                append(arena, all, list->key, json_with(arena, entry, place));
            }
        }
    }
}

bool rabbit_add_vhosts(const RabbitNode *server, const Vhost *vhosts, uint32_t count) {
    Arena arena = {0};
    Json all = json_object(&arena, NULL, 0);
    for (uint32_t i = 0; i < count; i++) {
        append_vhost(&arena, &all, vhosts[i]);
    }
    Text text = {0};
    json_print_line(&all, &text);
    const bool imported =
        write_file(server, "definitions.json", text_string(&text)) &&
        control(server, "import_definitions", path_in(server, "definitions.json").text);
    array_free(&text);
    arena_free(&arena);
    return imported;
}
