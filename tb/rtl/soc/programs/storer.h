// storer.h: the program mails the address of its words, takes a task, and mails mcause and mtval,
// or STORER_NO_TRAP and its result.
#pragma once

enum { STORER_WORDS = 600, STORER_MARK = 0x600d, STORER_NO_TRAP = 99 };

enum {
  STORER_COUNT_FOR_EVER, // word n becomes n + 1, and then goes up by STORER_WORDS again and again
  STORER_COUNT_ON_CORE,
  STORER_COUNT_ON_ARRAY,
  STORER_SUM_ON_CORE,
  STORER_FIND_ON_ARRAY, // the first STORER_MARK
  STORER_COPY_BY_DMA, // counts, copies in, counts on from the sum, copies out; gives the last word
  STORER_UNCACHED = 0x100, // added to any of these
};
