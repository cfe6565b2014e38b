#include "sim/debug/listener.h"
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

static const int on = 1;

bool listener_open(Listener *listener, uint16_t port) {
  struct sockaddr_in address = {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t bytes = sizeof address;
  int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (server < 0) return false;
  if (setsockopt(server, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(server, (struct sockaddr *)&address, bytes) != 0 || listen(server, 1) != 0 ||
      getsockname(server, (struct sockaddr *)&address, &bytes) != 0) {
    int cause = errno;
    close(server);
    errno = cause;
    return false;
  }
  *listener = (Listener){.socket = server, .connection = -1, .port = ntohs(address.sin_port)};
  return true;
}

void listener_close(Listener *listener) {
  listener_hang_up(listener);
  close(listener->socket);
}

static bool has_input(int socket, bool waits) {
  return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, waits ? -1 : 0) > 0;
}

bool listener_accept(Listener *listener, bool waits) {
  if (!has_input(listener->socket, waits)) return false;
  listener->connection = accept4(listener->socket, NULL, NULL, SOCK_CLOEXEC);
  // Both protocols are short questions and answers.
  if (listener->connection >= 0)
    setsockopt(listener->connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return listener->connection >= 0;
}

void listener_hang_up(Listener *listener) {
  if (listener->connection >= 0) close(listener->connection);
  listener->connection = -1;
  listener->next = listener->count = 0;
}

int listener_read(Listener *listener, bool waits) {
  if (listener->next == listener->count) {
    if (!has_input(listener->connection, waits)) return LISTENER_NOTHING;
    ssize_t count = recv(listener->connection, listener->received, sizeof listener->received, 0);
    if (count <= 0) return LISTENER_CLOSED;
    listener->next = 0;
    listener->count = (size_t)count;
  }
  return listener->received[listener->next++];
}

void listener_write(Listener *listener, const void *bytes, size_t count) {
  send(listener->connection, bytes, count, MSG_NOSIGNAL);
}
