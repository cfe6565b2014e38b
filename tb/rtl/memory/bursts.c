#include "bursts.h"
#include <criterion/criterion.h>

void bursts_reset(Bursts *bursts, BurstAnswer *answer) {
  bursts->is_reading = bursts->is_writing = bursts->offers_word = false;
  *answer = (BurstAnswer){0};
}

static uint32_t *word_at(const Bursts *bursts, uint32_t address) {
  return (uint32_t *)(bursts->bytes + (address - MAP_OUTSIDE_BASE));
}

// Like some real memories, it drops all that follows a bad word.
static bool perform_write(Bursts *bursts, uint32_t address) {
  for (unsigned n = 0; n < bursts->words_written; n++, address += 4) {
    if (bursts->refuses(address, true)) return false;
    write_bytes(word_at(bursts, address), bursts->written[n].bytes, bursts->written[n].data);
  }
  return true;
}

void bursts_answer(Bursts *bursts, Dice *dice, const BurstRequest *request, BurstAnswer *answer) {
  if (!bursts->offers_word) {
    uint32_t address = (uint32_t)request->read_address + 4 * bursts->words_read;
    bursts->offers_word = bursts->is_reading && dice_one_in(dice, bursts->reluctance + 1);
    answer->read_word_valid = bursts->offers_word;
    answer->read_error = !bursts->offers_word || bursts->refuses(address, false);
    answer->read_word = answer->read_error ? dice_word(dice) : *word_at(bursts, address);
    answer->read_last = bursts->words_read == request->read_words_minus_1;
  }
  bool acts = bursts->is_writing && dice_one_in(dice, bursts->reluctance + 1);
  bool has_all = bursts->words_written > request->write_words_minus_1;
  answer->write_word_ready = acts && !has_all;
  answer->write_done = acts && has_all;
  answer->write_error = !answer->write_done || !perform_write(bursts, request->write_address);
}

static void check_span(uint32_t address, unsigned words_minus_1) {
  REQUIRE(address % 4 == 0 && address / 4 % BURST_MAX_WORDS + words_minus_1 < BURST_MAX_WORDS &&
              address - MAP_OUTSIDE_BASE < MAP_REGION_BYTES,
          "a burst of %u words from %#x", words_minus_1 + 1, address);
}

void bursts_clock(Bursts *bursts, const BurstRequest *request, const BurstAnswer *answer,
                  bool read_ready) {
  if (!bursts->is_reading && request->read_valid) {
    check_span(request->read_address, request->read_words_minus_1);
    bursts->is_reading = true;
    bursts->words_read = 0;
    bursts->read_bursts++;
  } else if (answer->read_word_valid && read_ready) {
    bursts->offers_word = false;
    bursts->is_reading = !answer->read_last;
    bursts->words_read++;
    bursts->read_words++;
  }

  if (!bursts->is_writing && request->write_valid) {
    check_span(request->write_address, request->write_words_minus_1);
    bursts->is_writing = true;
    bursts->words_written = 0;
    bursts->write_bursts++;
  } else if (answer->write_word_ready && request->write_word_valid) {
    bursts->written[bursts->words_written].data = request->write_word;
    bursts->written[bursts->words_written++].bytes = request->write_bytes;
  } else if (answer->write_done) {
    bursts->is_writing = false;
  }
}
