// What the parts of the cache hand to one another. docs/cache.md describes the whole.
//
// A line is 256 bytes of outside memory, the longest burst. It is eight rows of the banks, each of
// which may be present or not. A frame is the room for one line.
package trefoil_cache_pkg;
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;

  localparam int unsigned NumWays = 4;  // so there is a set for each KiB

  typedef logic [19:0] line_t;      // address bits 27:8
  typedef logic [2:0] line_row_t;   // bits 7:5
  typedef logic [7:0] row_set_t;
  typedef logic [7:0] set_index_t;  // smaller caches leave the upper bits zero
  typedef logic [1:0] way_t;

  typedef struct packed {
    set_index_t set_index;
    way_t       way;
  } frame_t;

  typedef struct packed {
    frame_t   frame;
    line_row_t row;
  } cache_row_t;

  // Which neighbour to read ahead when the line is next touched.
  typedef struct packed {
    logic down;
    logic up;
  } ahead_t;

  typedef struct packed {
    line_t    line;     // without the bits that the set implies
    logic     present;
    logic     dirty;    // and so in the queue of lines to write back
    logic     filling;
    ahead_t   ahead;
    row_set_t rows;     // that hold data
  } tag_t;

  typedef struct packed {
    way_t               victim;  // the ways are replaced in turn
    tag_t [NumWays-1:0] tags;
  } tag_set_t;

  // A look-up, and its answer.
  typedef struct packed {
    logic  valid;
    logic  write;
    line_t line;
  } probe_t;

  typedef struct packed {
    row_set_t hits;         // the rows that this access may use in this cycle
    logic     must_ask;     // for any other row, which is not on its way
    logic     leads_ahead;
    frame_t   frame;
  } sighting_t;

  // The core, or one of a lane's words.
  typedef struct packed {
    logic        is_core;
    logic        side;
    lane_index_t lane;
  } asker_t;

  // Asks for a row, or else just for the line after it. It may be repeated, or out of date.
  typedef struct packed {
    logic        valid;
    logic        misses;
    logic        write;
    asker_t      asker;
    line_t       line;
    line_row_t   row;
    bank_index_t bank;
  } demand_t;

  // After a bus error: this asker alone may use its word, and has a fault if that is the bad one.
  typedef struct packed {
    logic   valid;
    logic   faults;
    asker_t asker;
  } verdict_t;

  // These rows of a line, to or from this frame.
  typedef struct packed {
    line_t    line;
    frame_t   frame;
    row_set_t rows;
  } transfer_t;

  // A row of a fill has reached its banks.
  typedef struct packed {
    logic       valid;
    logic       is_last;
    cache_row_t place;
    bank_set_t  refused;  // the words with a bus error
  } landing_t;

  // A byte is written back only if it was stored, since the host may own its neighbour.
  typedef struct packed {
    logic [3:0] stored;
    word_t      data;
  } cached_word_t;

  // Upper bits take part, so that arrays a power of two apart do not meet in every set.
  function automatic set_index_t set_of(line_t line, int unsigned set_bits);
    line_t folded = line ^ line >> set_bits ^ line >> 2 * set_bits ^ line >> 3 * set_bits;
    return set_index_t'(folded & ~(20'hfffff << set_bits));
  endfunction

  function automatic line_t tag_of(line_t line, int unsigned set_bits);
    return line & 20'hfffff << set_bits;
  endfunction

  function automatic line_t line_of(line_t tag, set_index_t set_index, int unsigned set_bits);
    return tag | line_t'(set_index_t'(set_index ^ set_of(tag, set_bits)));
  endfunction

  function automatic line_row_t first_row(row_set_t rows);
    first_row = '0;
    for (int n = 7; n >= 0; n--) if (rows[n]) first_row = 3'(n);
  endfunction

  function automatic line_row_t last_row(row_set_t rows);
    last_row = '0;
    for (int n = 0; n < 8; n++) if (rows[n]) last_row = 3'(n);
  endfunction

  // From the first of the rows to the last.
  function automatic burst_t burst_of(line_t line, row_set_t rows);
    return '{words_minus_1: {3'(last_row(rows) - first_row(rows)), 3'd7},
             address: {RegionOutside, line, first_row(rows), 5'd0}};
  endfunction
endpackage
