/* Plays Chrome for Windows: takes the two pipes as Chrome does, and passes their bytes to and from the port in
 * RELAY_PORT. With --hang it stays when its pipe has closed. */
#include <winsock2.h>
#include <stdio.h>
#include <windows.h>

static HANDLE input, output;
static SOCKET relay;

static DWORD WINAPI pass_answers(void *unused) {
  char bytes[1 << 16];
  DWORD written;
  for (int length; (length = recv(relay, bytes, sizeof bytes, 0)) > 0;) WriteFile(output, bytes, length, &written, NULL);
  ExitProcess(0);
}

int main(int count, char **arguments) {
  unsigned long from = 0, to = 0;
  BOOL hangs = FALSE;
  for (int at = 1; at < count; at++) {
    sscanf(arguments[at], "--remote-debugging-io-pipes=%lu,%lu", &from, &to);
    hangs |= strcmp(arguments[at], "--hang") == 0;
  }
  input = ULongToHandle(from), output = ULongToHandle(to);

  WSADATA unused;
  WSAStartup(MAKEWORD(2, 2), &unused);
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(getenv("RELAY_PORT")))};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  relay = socket(AF_INET, SOCK_STREAM, 0);
  if (connect(relay, (struct sockaddr *)&address, sizeof address) != 0) return 1;
  CreateThread(NULL, 0, pass_answers, NULL, 0, NULL);

  char bytes[1 << 16];
  for (DWORD length; ReadFile(input, bytes, sizeof bytes, &length, NULL) && length > 0;) send(relay, bytes, length, 0);
  Sleep(hangs ? INFINITE : 0);
}
