#include "support/live.h"

#include <errno.h>
#include <math.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_PROCESSES = 32, PATIENCE_SECONDS = 60, TRIES_PER_SECOND = 50 };

static pid_t processes[MOST_PROCESSES];
static int process_count;

pid_t launch(const char *log, const char *command) {
    const char *script = text_of("cd '%s'; PATH='%s':$PATH:/usr/sbin; exec %s </dev/null >>%s 2>&1",
                                 scratch_path(""), PROGRAM_DIR, command, log);
    assert_true(process_count < MOST_PROCESSES);
    pid_t process = fork();
    assert_true(process >= 0);
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    return processes[process_count++] = process;
}

int stop(pid_t process, int signal_number) {
    int status = 0;
    kill(process, signal_number);
    await(waitpid(process, &status, WNOHANG) == process);
    for (int i = 0; i < process_count; i++)
        if (processes[i] == process)
            processes[i] = processes[--process_count];
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int stop_all(void **state) {
    (void)state;
    while (process_count)
        stop(processes[0], SIGKILL);
    return 0;
}

void wait_a_little(int tries, const char *what, const char *file, int line) {
    if (tries > PATIENCE_SECONDS * TRIES_PER_SECOND)
        fail_msg("%s:%d: waited in vain for %s\n%s", file, line, what, shell("tail *.log").out);
    usleep(1000000 / TRIES_PER_SECOND);
}

bool log_has(const char *log, const char *part) {
    const char *path = scratch_path(log);
    return access(path, R_OK) == 0 && strstr(file_content(path, NULL), part);
}

int free_port(void) {
    return (int)strtol(shell("testbed ports 1").out, NULL, 10);
}

int connect_to(int port) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
    int stream = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_true(stream >= 0);
    struct timeval patience = {PATIENCE_SECONDS, 0};
    setsockopt(stream, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (connect(stream, (struct sockaddr *)&address, sizeof address) == 0)
        return stream;
    close(stream);
    return -1;
}

void send_text(int socket, const char *text) {
    send(socket, text, strlen(text), MSG_NOSIGNAL);
}

const char *read_to_end(int socket) {
    static char text[1 << 16];
    size_t length = 0;
    ssize_t got;
    while ((got = recv(socket, text + length, sizeof text - length, 0)) > 0)
        length += (size_t)got;
    if (got < 0 && errno == EAGAIN)
        fail_msg("the connection was never closed");
    close(socket);
    return text_of("%.*s", (int)length, text);
}

const char *http(int port, const char *method_and_path, const char *headers, const char *body) {
    int stream = connect_to(port);
    if (stream < 0)
        return "";
    send_text(stream, text_of("%s HTTP/1.1\r\nHost: test\r\nConnection: close\r\n%s"
                              "Content-Length: %zu\r\n\r\n%s",
                              method_and_path, headers, strlen(body), body));
    return read_to_end(stream);
}

double metric(int port, const char *name) {
    const char *start = text_of("\nskedge_%s ", name);
    const char *line = strstr(http(port, "GET /metrics", "", ""), start);
    return line ? strtod(line + strlen(start), NULL) : NAN;
}
