// narrow.h: what the writers of loops over 8- and 16-bit data share.
//
// Such a loop reads the streams `in` and `other` and writes `out`, whose elements have the types
// In, Other and Out. Its body takes an element of each input as the ints s and t, and computes
// `value`. The ints zero, other_zero, alpha, gain and other_gain do not change, and `any` is a
// random word.
#pragma once
#include "tb/sw/compiler/random_loops/writer.h"

enum { STREAM_BYTES = 1000 }; // which leaves each array room for the streams' offsets

typedef struct {
  int bytes;
  bool is_signed;
} Element;

typedef struct {
  Element in, other, out;
} Elements;

// narrow.c
Elements narrow_elements(Writer *writer); // all of 8 or 16 bits, and mostly alike
int narrow_capacity(Elements elements);   // how many of the widest fit a stream

// Constant or not, from 1 to `most`, but now and then 0.
const char *write_size(Writer *writer, int most);
// Mostly grows with n, and has every remainder.
const char *write_count(Writer *writer, int most);

// Declares the types and streams, at any alignment and overlap. An input may end where memory does,
// so its extent, in elements, must be exact.
const char *write_streams(Writer *writer, Elements elements, const char *in_extent,
                          const char *other_extent);

// Statements that bring `value` into an element's range, or nearly.
const char *write_clamp(Writer *writer, Element element);
// Statements that declare `value` and scale `sum` into it. There are at most 64 channels.
const char *write_requantisation(Writer *writer, Element element, const char *channel);

// narrow_maps.c
const char *write_narrow_map(Writer *writer);
const char *write_narrow_pixels(Writer *writer);
const char *write_narrow_words(Writer *writer);
const char *write_narrow_table(Writer *writer);

// narrow_sums.c
const char *write_narrow_sum(Writer *writer);
const char *write_narrow_product(Writer *writer);
const char *write_narrow_filter(Writer *writer);
const char *write_narrow_layer(Writer *writer);
const char *write_narrow_search(Writer *writer);
