// checks.h: what the core tests before it starts the array, so that accesses may be reordered.
#pragma once
#include "compiler/body/streams.h"

typedef enum {
  CHECK_APART,         // two streams share no byte
  CHECK_DISTANCE,      // two streams share none among the trips that are in flight together
  CHECK_GAP,           // likewise, among CHECK_GAP_TRIPS trips
  CHECK_STRIDE,        // one stream's trips share none
  CHECK_TOUCHING,      // they run forward, and share at most the last element of each
  CHECK_ROWS_APART,    // its rows share none
  CHECK_COLUMNS_APART, // likewise, where the rows interleave
  CHECK_ROW_LENGTH,    // a row is long enough for the one before it to be done
  CHECK_NO_WRAP,       // an uncertain stream's extent fits in an address
  CHECK_ROWS_NO_WRAP,
} CheckKind;

enum { CHECK_GAP_TRIPS = 3 }; // as in filters that look back one pixel of three bytes

typedef struct {
  CheckKind kind;
  const Stream *first, *second;
  bool allows_in_place; // the two streams may also coincide exactly
} Check;

// What the checks depend on. `trips` is NULL if there is no bound, and `rows` unless it is a nest.
typedef struct {
  Analysis *analysis;
  Term trips, rows;
  unsigned trips_in_flight;
} CheckScope;

typedef struct {
  Term larger, smaller; // as unsigned numbers; they may be equal
} Inequality;

enum { TEST_WAYS = 3, TEST_INEQUALITIES = 3 };

// Passes if all the inequalities of any one way hold. Unused entries are NULL.
typedef struct {
  Inequality ways[TEST_WAYS][TEST_INEQUALITIES];
} Test;

typedef enum { VERDICT_FAILS, VERDICT_PASSES, VERDICT_OPEN } Verdict;

Test check_test(const CheckScope *scope, const Check *check);
Verdict inequality_verdict(Analysis *analysis, Inequality inequality);
Verdict way_verdict(Analysis *analysis, const Inequality *way);
Verdict test_verdict(Analysis *analysis, const Test *test);
