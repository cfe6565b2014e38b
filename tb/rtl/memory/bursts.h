// bursts.h: outside memory as the cache's bursts find it. It dawdles at random, and a write takes
// effect only with its response.
#pragma once
#include "accesses.h"

enum { BURST_MAX_WORDS = 64 };

// burst_request_t and burst_answer_t, lowest field first.
typedef struct __attribute__((packed, aligned(4))) {
  uint64_t write_word : 32, write_bytes : 4, write_address : 32, write_words_minus_1 : 6;
  uint64_t read_address : 32, read_words_minus_1 : 6;
  uint64_t write_word_valid : 1, write_valid : 1, read_valid : 1;
} BurstRequest;
typedef struct {
  uint64_t read_word : 32, write_error : 1, write_done : 1, write_word_ready : 1;
  uint64_t read_error : 1, read_last : 1, read_word_valid : 1, zeros : 26;
} BurstAnswer;

typedef struct {
  uint8_t *bytes;
  bool (*refuses)(uint32_t address, bool write);
  unsigned reluctance; // it acts in one cycle of this many plus one

  bool is_reading, is_writing, offers_word;
  unsigned words_read, words_written;
  struct {
    uint32_t data, bytes;
  } written[BURST_MAX_WORDS];

  unsigned read_bursts, write_bursts, read_words; // so far
} Bursts;

void bursts_reset(Bursts *bursts, BurstAnswer *answer);

// In each cycle: the first sets the answer, and the second sees what the design has made of it.
void bursts_answer(Bursts *bursts, Dice *dice, const BurstRequest *request, BurstAnswer *answer);
void bursts_clock(Bursts *bursts, const BurstRequest *request, const BurstAnswer *answer,
                  bool read_ready);
