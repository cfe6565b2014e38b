// ticker.h: a line that counts the seconds of a long job. It appears only on a terminal, after the
// first second. Nothing else may write to the stream meanwhile.
#pragma once
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
  FILE *stream;
  const char *job;
  bool is_running;
  sem_t stop;
  pthread_t thread;
} Ticker;

void ticker_start(Ticker *ticker, FILE *stream, const char *job);
void ticker_stop(Ticker *ticker); // and wipes the line
