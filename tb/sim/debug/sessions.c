#include "tb/sim/debug/sessions.h"
#include "support/process.h"
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static Arena arena;

// Unlike process_run(), it does not wait, and leaves no orphan if the test fails.
static Background start(Words words) {
  static unsigned count;
  Background server = {.out_path = scratch_text(text_of("server%u.out", ++count), ""), .err = ""};
  int ends[2];
  cr_assert_eq(pipe2(ends, O_CLOEXEC), 0);
  server.process = fork();
  cr_assert_geq(server.process, 0);
  if (server.process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!freopen("/dev/null", "r", stdin) || !freopen(server.out_path, "w", stdout)) _exit(127);
    dup2(ends[1], STDERR_FILENO);
    execvp(words[0], (char *const *)words);
    _exit(127);
  }
  close(ends[1]);
  server.errors = ends[0];
  return server;
}

static const char *read_line(Background *server) {
  char line[1024];
  size_t count = 0;
  while (count + 1 < sizeof line && read(server->errors, &line[count], 1) == 1)
    if (line[count++] == '\n') break;
  line[count] = '\0';
  server->err = text_of("%s%s", server->err, line);
  return text_of("%s", line);
}

static const char *await_line(Background *server, const char *text) {
  for (;;) {
    const char *line = read_line(server);
    cr_assert(*line, "'%s' never came in:\n%s", text, server->err);
    if (strstr(line, text)) return line;
  }
}

void await_text(Background *server, const char *text) { await_line(server, text); }

Background start_simulator(const char *option, Words words) {
  WordList list = {0};
  WORDS_ADD(&arena, &list, BUILD_DIRECTORY "/obj/trefoil", "run", "--seed", "1", option, "0");
  words_append(&arena, &list, words);
  Background server = start(list.items);
  server.port = strtoul(strrchr(await_line(&server, "waiting for"), ':') + 1, NULL, 10);
  return server;
}

Background start_openocd(const Background *simulator) {
  const char *ports = text_of("set TREFOIL_PORT %u; bindto 127.0.0.1; gdb_port 0; "
                              "telnet_port disabled; tcl_port disabled",
                              simulator->port);
  Background server = start(WORDS("openocd", "-c", ports, "-f", "sw/openocd/simulator.cfg"));
  const char *line = await_line(&server, "for gdb connections");
  server.port = strtoul(strstr(line, "port ") + strlen("port "), NULL, 10);
  return server;
}

Outcome finish(Background *server, int signal) {
  if (signal) kill(server->process, signal);
  while (*read_line(server)) continue;
  int status;
  cr_assert_eq(waitpid(server->process, &status, 0), server->process);
  return (Outcome){.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                   .out = file_contents(server->out_path, NULL),
                   .err = server->err};
}

const char *gdb(const Background *server, const char *program, const char *commands) {
  WordList list = {0};
  WORDS_ADD(&arena, &list, "sh", "-c", "exec \"$@\" 2>&1", "sh", "gdb-multiarch", "-nx", "-batch",
            program, "-ex", "set remotetimeout 60", "-ex",
            text_of("target remote 127.0.0.1:%u", server->port));
  char *rest = arena_printf(&arena, "%s", commands);
  while (rest) WORDS_ADD(&arena, &list, "-ex", strsep(&rest, "\n"));
  return command(list.items, NULL).out;
}

int connect_to(const Background *server) {
  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons(server->port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  cr_assert(connection >= 0 &&
            connect(connection, (struct sockaddr *)&address, sizeof address) == 0);
  return connection;
}

void expect_in_order(const char *text, Words parts) {
  for (const char *rest = text; *parts; parts++) {
    rest = strstr(rest, *parts);
    cr_assert(rest, "'%s' does not come in its turn in:\n%s", *parts, text);
    rest += strlen(*parts);
  }
}

const char *line_of(const char *mark) { return strrchr(subject_place(PATIENT, mark), '/') + 1; }
