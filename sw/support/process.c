#include "support/process.h"
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void words_append(Arena *arena, WordList *list, const char *const *words) {
  if (!list->items) {
    size_t slots = 0;
    ARENA_PUSH(arena, list->items, slots, NULL);
  }
  for (; words && *words; words++) {
    list->items[list->count++] = *words;
    size_t slots = list->count;
    ARENA_PUSH(arena, list->items, slots, NULL);
  }
}

static void redirect(posix_spawn_file_actions_t *actions, int stream, const char *path) {
  int flags = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
  if (path) posix_spawn_file_actions_addopen(actions, stream, path, flags, DEFFILEMODE);
}

int process_run(const char *const *words, Redirection streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  redirect(&actions, STDIN_FILENO, streams.in);
  redirect(&actions, STDOUT_FILENO, streams.out);
  redirect(&actions, STDERR_FILENO, streams.err);
  pid_t child;
  int error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error) {
    errno = error;
    return -1;
  }

  int status;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR) return -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
