// checks.h: what the core tests before it starts the array, so that accesses may be reordered.
#pragma once
#include "compiler/body/streams.h"

typedef enum {
  CHECK_APART,         // two streams share no byte
  CHECK_DISTANCE,      // two streams share none among the trips that are in flight together
  CHECK_GAP,           // likewise, among CHECK_GAP_TRIPS trips
  CHECK_LOOK_BACK,     // the second runs CHECK_GAP_TRIPS bytes behind the first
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

// Of rows that differ. Trip t of a row takes place if t * step < room, as signed numbers; the first
// does in any row that is entered.
typedef struct {
  Linear room;
  Term step; // NULL if all rows are equal
  Term first_trips, last_trips;
  bool is_exact; // the rows' ends lie on a line, and are not rounded
} RowLength;

// What the checks depend on. `trips` is NULL if there is no bound, and `rows` unless it is a nest.
typedef struct {
  Analysis *analysis;
  Term trips, rows;
  unsigned trips_in_flight;
  RowLength length;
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

// The ways are tried from the last, which is the cheapest.
Test check_test(const CheckScope *scope, const Check *check);
bool check_is_one_comparison(const CheckScope *scope, const Check *check); // if it passes at once
Verdict inequality_verdict(Analysis *analysis, Inequality inequality);
Verdict way_verdict(Analysis *analysis, const Inequality *way);
Verdict test_verdict(Analysis *analysis, const Test *test);
