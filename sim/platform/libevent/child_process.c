/* Each child leads a session of its own, which identifies the processes that it starts. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "platform/child_process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/memory.h"
#include "platform/file.h"

enum {
    OPEN_FOLDERS = 16,
    MAX_WATCHED = 1024,
    MAX_ENVIRONMENT_BYTES = 4 << 20,
    READS_AT_ONCE = 64, /* so that a program which prints without end cannot hold the caller */
};

/* Every child has this variable, with the supervisor's folder as its value. */
#define MARK_NAME "ACKLAB_SUPERVISOR"

typedef ARRAY(pid_t) ProcessIds;

struct Supervisor {
    char *folder;
    pid_t cleaner;
    int cleaner_pipe;
};

struct Child {
    Supervisor *supervisor;
    pid_t leader;
    int pipes[2]; /* its output and its errors; -1 for none */
    bool exited;
    int status;
};

/* Folders */

static int make_writable(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info;
    (void)place;
    if (kind == FTW_D || kind == FTW_DNR) {
        chmod(path, S_IRWXU);
    }
    return 0;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void folder_remove_all(const char *folder) {
    nftw(folder, make_writable, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT);
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT | FTW_DEPTH);
}

/* Reading /proc */

static ProcessIds list_ids(const char *path) {
    ProcessIds ids = {0};
    DIR *folder = opendir(path);
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id > 0) {
            array_push(&ids, id);
        }
    }
    if (folder) {
        closedir(folder);
    }
    return ids;
}

typedef struct {
    char state; /* 0 if the thread is gone */
    pid_t parent;
} ThreadStatus;

/* The line is "ID (NAME) STATE PARENT ...", and the name may have any character. */
static ThreadStatus thread_status(pid_t process, pid_t thread) {
    char text[128];
    snprintf(text, sizeof text, "/proc/%d/task/%d/stat", process, thread);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return (ThreadStatus){0};
    }
    const ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    const char *end = strrchr(text, ')');
    return end && strlen(end) > 4 ? (ThreadStatus){end[2], (pid_t)strtol(end + 4, NULL, 10)}
                                  : (ThreadStatus){0};
}

static bool process_is_asleep(pid_t process) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    ProcessIds threads = list_ids(path);
    bool asleep = true;
    ARRAY_EACH (const pid_t, thread, &threads) {
        const char state = thread_status(process, *thread).state;
        asleep &= state != 'R' && state != 'D' && state != 'T';
    }
    array_free(&threads);
    return asleep;
}

bool child_is_asleep(const Child *child) {
    if (!process_is_asleep(child->leader)) {
        return false;
    }
    ProcessIds processes = list_ids("/proc");
    bool asleep = true;
    ARRAY_EACH (const pid_t, process, &processes) {
        asleep = asleep && (getsid(*process) != child->leader || process_is_asleep(*process));
    }
    array_free(&processes);
    return asleep;
}

static void kill_session(pid_t leader) {
    kill(-leader, SIGKILL);
    ProcessIds processes = list_ids("/proc");
    ARRAY_EACH (const pid_t, process, &processes) {
        if (getsid(*process) == leader) {
            kill(*process, SIGKILL);
        }
    }
    array_free(&processes);
}

/* A daemon leaves its session, but keeps its environment. */
static void kill_marked(const char *folder) {
    Text mark = {0};
    Text environment = {0};
    text_format(&mark, MARK_NAME "=%s", folder);
    ProcessIds processes = list_ids("/proc");
    ARRAY_EACH (const pid_t, process, &processes) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/environ", *process);
        text_clear(&environment);
        file_read(path, MAX_ENVIRONMENT_BYTES, &environment, NULL);
        if (memmem(text_string(&environment), environment.count, mark.items, mark.count + 1)) {
            kill(*process, SIGKILL);
        }
    }
    array_free(&processes);
    array_free(&environment);
    array_free(&mark);
}

/* The supervisor */

/* It reads the id of each child that starts, and minus that id when the child is gone. The pipe
 * closes when acklab ends, however that happens. */
static _Noreturn void run_cleaner(int pipe, const char *folder) {
    static pid_t watched[MAX_WATCHED];
    setsid();
    dup2(pipe, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    for (pid_t id = 0; TEMP_FAILURE_RETRY(read(STDIN_FILENO, &id, sizeof id)) == sizeof id;) {
        for (size_t i = 0; i < COUNT_OF(watched); i++) {
            if (watched[i] == (id > 0 ? 0 : -id)) {
                watched[i] = id > 0 ? id : 0;
                break;
            }
        }
    }
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        if (watched[i] > 0) {
            kill_session(watched[i]);
        }
    }
    kill_marked(folder);
    folder_remove_all(folder);
    _exit(0);
}

static void tell_cleaner(const Supervisor *supervisor, pid_t id) {
    (void)!TEMP_FAILURE_RETRY(write(supervisor->cleaner_pipe, &id, sizeof id));
}

/* While this is on, a process whose parent has ended becomes a child of acklab. */
static void adopt_orphans(bool on) {
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, on);
#else
    (void)on;
#endif
}

Supervisor *supervisor_new(Problems *problems) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    Text folder = {0};
    text_format(&folder, "%s/acklab-XXXXXX", parent);
    int ends[2] = {-1, -1};
    char *made = mkdtemp(folder.items) ? realpath(folder.items, NULL) : NULL;
    const pid_t cleaner = made && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    const int error = errno;
    array_free(&folder);
    if (cleaner == 0) {
        run_cleaner(ends[0], made);
    }
    if (cleaner < 0) {
        problem_add(problems, "cannot prepare a temporary folder in %s: %s", parent,
                    strerror(error));
        if (made) {
            rmdir(made);
        }
        free(made);
        return NULL;
    }
    close(ends[0]);
    adopt_orphans(true);
    Supervisor *supervisor = memory_new(sizeof *supervisor);
    *supervisor = (Supervisor){made, cleaner, ends[1]};
    return supervisor;
}

/* This also finds a daemon that has replaced its environment, since it is now a child of acklab. */
static bool kill_orphans(const Supervisor *supervisor) {
    ProcessIds processes = list_ids("/proc");
    bool found = false;
    ARRAY_EACH (const pid_t, process, &processes) {
        if (*process != supervisor->cleaner && getsid(*process) != getsid(0) &&
            thread_status(*process, *process).parent == getpid() && kill(*process, SIGKILL) == 0) {
            found |= TEMP_FAILURE_RETRY(waitpid(*process, NULL, 0)) > 0;
        }
    }
    array_free(&processes);
    return found;
}

void supervisor_free(Supervisor *supervisor) {
    if (!supervisor) {
        return;
    }
    while (kill_orphans(supervisor)) {
    }
    adopt_orphans(false);
    close(supervisor->cleaner_pipe);
    TEMP_FAILURE_RETRY(waitpid(supervisor->cleaner, NULL, 0));
    free(supervisor->folder);
    free(supervisor);
}

const char *supervisor_folder(const Supervisor *supervisor) {
    return supervisor->folder;
}

uint32_t processor_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

/* Children */

typedef ARRAY(const char *) Variables;

static void set_variable(Variables *variables, const char *setting) {
    const size_t name_length = strcspn(setting, "=") + 1;
    ARRAY_EACH (const char *, known, variables) {
        if (strncmp(*known, setting, name_length) == 0) {
            *known = setting;
            return;
        }
    }
    array_push(variables, setting);
}

/* Many HTTP clients would send even a request for the loopback address to a proxy. */
static Variables make_environment(Arena *arena, const char *folder, const ChildOptions *options) {
    static const char *const NO_PROXY[] = {"no_proxy", "NO_PROXY"};
    Variables variables = {0};
    for (char **own = environ; *own; own++) {
        array_push(&variables, *own);
    }
    for (size_t i = 0; i < COUNT_OF(NO_PROXY); i++) {
        const char *hosts = getenv(NO_PROXY[i]) ? getenv(NO_PROXY[i]) : getenv(NO_PROXY[1 - i]);
        if (!hosts || strcmp(hosts, "*") != 0) {
            set_variable(&variables, arena_format(arena, "%s=%s%s127.0.0.1", NO_PROXY[i],
                                                  hosts ? hosts : "", hosts && *hosts ? "," : ""));
        }
    }
    for (const char *const *added = options->variables; *added; added++) {
        set_variable(&variables, *added);
    }
    set_variable(&variables, arena_format(arena, MARK_NAME "=%s", folder));
    array_push(&variables, NULL);
    return variables;
}

/* Returns 0, or the number of the error. */
static int spawn(Child *child, const ChildOptions *options, int output, int errors) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    Arena arena = {0};
    Variables variables = make_environment(&arena, child->supervisor->folder, options);
    const int error =
        posix_spawnp(&child->leader, options->arguments[0], &files, &attributes,
                     (char *const *)options->arguments, (char *const *)variables.items);
    array_free(&variables);
    arena_free(&arena);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static void close_both(const int files[2]) {
    for (int i = 0; i < 2; i++) {
        if (files[i] >= 0) {
            close(files[i]);
        }
    }
}

Child *child_start(Supervisor *supervisor, const ChildOptions *options, Problems *problems) {
    Child child = {.supervisor = supervisor, .pipes = {-1, -1}};
    int write_ends[2] = {-1, -1};
    int error = 0;
    for (int i = 0; i <= options->separates_errors && error == 0; i++) {
        int ends[2] = {-1, -1};
        error = pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0 ? 0 : errno;
        child.pipes[i] = ends[0];
        write_ends[i] = ends[1];
    }
    if (error == 0) {
        error = spawn(&child, options, write_ends[0], write_ends[options->separates_errors]);
    }
    close_both(write_ends);
    if (error != 0) {
        close_both(child.pipes);
        problem_add(problems, "cannot start \"%s\": %s", options->arguments[0],
                    error == ENOENT ? "there is no such command" : strerror(error));
        return NULL;
    }
    tell_cleaner(supervisor, child.leader);
    Child *kept = memory_new(sizeof *kept);
    *kept = child;
    return kept;
}

void child_free(Child *child) {
    if (!child) {
        return;
    }
    kill_session(child->leader);
    tell_cleaner(child->supervisor, -child->leader);
    while (TEMP_FAILURE_RETRY(waitpid(-child->leader, NULL, 0)) > 0) {
    }
    close_both(child->pipes);
    free(child);
}

void child_read(Child *child, Text *output, Text *errors) {
    char bytes[4096];
    for (int i = 0; i < 2 && child->pipes[i] >= 0; i++) {
        ssize_t size = 0;
        for (int reads = 0;
             reads < READS_AT_ONCE && (size = read(child->pipes[i], bytes, sizeof bytes)) > 0;
             reads++) {
            for (char *zero = NULL; (zero = memchr(bytes, '\0', (size_t)size));) {
                *zero = ' ';
            }
            text_add_bytes(i == 0 ? output : errors, bytes, (size_t)size);
        }
    }
}

void child_terminate(Child *child) {
    kill(child->leader, SIGTERM);
}

void child_pause_on_input(Child *child, const TcpSocket *socket) {
    const int descriptor = tcp_descriptor(socket);
    if (fcntl(descriptor, F_SETSIG, SIGSTOP) == 0 &&
        fcntl(descriptor, F_SETOWN, -child->leader) == 0) {
        fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_ASYNC);
    }
}

bool child_is_paused(const Child *child) {
    return thread_status(child->leader, child->leader).state == 'T';
}

void child_resume(Child *child) {
    kill(-child->leader, SIGCONT);
}

/* The process is not reaped before child_free, so its id cannot be given to another. */
bool child_has_exited(Child *child, int *status) {
    siginfo_t info = {0};
    if (!child->exited &&
        waitid(P_PID, (id_t)child->leader, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
        info.si_pid != 0) {
        child->exited = true;
        child->status = info.si_status + (info.si_code == CLD_EXITED ? 0 : 128);
    }
    *status = child->status;
    return child->exited;
}
