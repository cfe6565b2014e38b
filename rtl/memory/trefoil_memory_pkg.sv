// The address map (sw/arch/address_map.h) and the buses of the data memory.
package trefoil_memory_pkg;
  import trefoil_pkg::*;

  // Bits 31:28 of an address. With bit 31 set it is a window_t.
  localparam logic [3:0] RegionSram = 4'h2;
  localparam logic [3:0] RegionDevice = 4'h3;
  localparam logic [3:0] RegionPeripheral = 4'h4;
  localparam logic [3:0] RegionOutside = 4'h5;

  // Bits 27:8 of a device register's address.
  localparam logic [19:0] DeviceSwitches = 20'h1;
  localparam logic [19:0] DeviceGenerator = 20'h2;

  // A lane's request waits for at most this many steps. Age 0 is the previous step's.
  localparam int unsigned NumAges = 3;

  typedef logic [13:0] row_index_t;  // address bits 18:5; smaller banks ignore the upper ones
  typedef logic [8:0] page_t;        // bits 27:19, which only the cache needs
  typedef logic [2:0] bank_index_t;
  typedef logic [2:0] lane_index_t;
  typedef logic [1:0] slot_t;        // counts steps; names a request's place in its lane's queue
  typedef logic [NumBanks-1:0] bank_set_t;
  typedef logic [NumLanes-1:0] lane_set_t;

  // An address in the table window.
  typedef struct packed {
    logic        is_window;
    logic [1:0]  copies;      // log2
    logic [1:0]  size;        // log2 of the element's bytes
    logic        is_private;  // a store writes the lane's own copy only
    logic        switched;
    logic        names_lane;
    lane_index_t lane;
    logic [18:0] position;
    logic [1:0]  low_bits;
  } window_t;

  // Where an element of a table lies.
  typedef struct packed {
    logic        beyond;      // past the SRAM's last row
    bank_set_t   every_copy;
    row_index_t  row;
    logic [1:0]  offset;      // within the word
  } place_t;

  // How to make a load's value from a word.
  typedef struct packed {
    logic [1:0] offset;
    logic [1:0] size;
    logic       is_signed;
  } load_format_t;

  // The answer to one of the core's loads or stores.
  typedef struct packed {
    logic  fault;
    logic  misaligned;  // says which kind of fault
    word_t data;        // extended as the load asked
  } response_t;

  // An access to one row of the SRAM. A write puts the same word in every bank of the set.
  typedef struct packed {
    logic       write;
    bank_set_t  banks;
    row_index_t row;
    logic [3:0] bytes;  // of a write
    word_t      data;
  } row_access_t;

  // What a request for the cache has besides its rows. It is zero for the SRAM, but for the offset.
  typedef struct packed {
    logic        cached;
    page_t [1:0] page;    // for the even banks, and the odd
    logic [1:0]  offset;
  } head_place_t;

  // What the switch unit makes of a load or store.
  //
  // A packed access may straddle two words, of which one lies in an even bank and one in an odd. Its
  // data is rotated so that one word serves both: the byte lanes below `split` are the second's.
  typedef struct packed {
    head_place_t  place;
    row_index_t   even_row;  // the row for even banks; after bank 7 comes the next row's bank 0
    logic [1:0]   split;
    logic         outside;   // and not for the cache
    logic         fault;
    logic         misaligned;
    bank_index_t  bank;      // of a load; of a packed access, its first word's
    load_format_t format;
  } route_t;

  // A lane's request as it waits for its banks.
  typedef struct packed {
    logic [1:0]  split;  // as in route_t
    bank_index_t bank;   // likewise
    row_index_t  row;
    logic [3:0]  bytes;  // none for a read
    word_t       data;   // of a write; at a queue's head, zero outside those bytes
  } lane_request_t;

  // An access that leaves the data memory. Its data lies in the byte lanes that `bytes` names.
  typedef struct packed {
    logic       write;
    logic [1:0] size;     // log2 of the bytes
    logic [3:0] bytes;
    word_t      address;  // aligned to the size
    word_t      data;
  } bus_access_t;

  // Whole words, all within one aligned block of 256 bytes.
  typedef struct packed {
    logic [5:0] words_minus_1;
    word_t      address;
  } burst_t;

  // From the DMA engine or the cache to the bus, and back.
  typedef struct packed {
    logic       read_valid;
    logic       write_valid;
    logic       write_word_valid;
    burst_t     read;
    burst_t     write;
    logic [3:0] write_bytes;
    word_t      write_word;
  } burst_request_t;

  typedef struct packed {
    logic  read_word_valid;
    logic  read_last;
    logic  read_error;
    logic  write_word_ready;
    logic  write_done;
    logic  write_error;
    word_t read_word;
  } burst_answer_t;

  // A store that had retired, and whose write-back the bus has refused.
  typedef struct packed {
    logic  valid;
    word_t address;
  } refusal_t;

  // What the system asks of the cache, and learns from the memory.
  typedef struct packed {
    logic on;
    logic stale;  // for a cycle: write it back and empty it
    logic flush;  // and keep it so
    logic defers_refusal;  // the core's accesses are a debugger's, so keep it for the program
  } cache_orders_t;

  typedef struct packed {
    logic  flushed;
    logic  missed;         // a demand has begun a fill
    logic  ordered_load;   // of the core, on its way to a bank
    word_t refused;        // the address of the latest refusal, or 0
  } cache_status_t;

  // Why the array stalls, for statistics.
  typedef struct packed {
    logic                     outside_busy;  // a lane waits for outside memory
    lane_set_t [NumBanks-1:0] late_by_three; // the lanes that still want a bank, by steps since issue
    lane_set_t [NumBanks-1:0] late_by_two;   // none with slack
  } memory_trace_t;

  function automatic logic is_misaligned(logic [1:0] low_bits, logic [1:0] size);
    return (low_bits[0] && size != 2'd0) || (low_bits[1] && size[1]);
  endfunction

  // For a power of two of bytes. A comparison would synthesise as a carry chain.
  function automatic logic lies_in(word_t address, logic [3:0] region, int unsigned bytes);
    return (address & ~(bytes - 1)) == {region, 28'b0};
  endfunction

  function automatic logic [3:0] bytes_at(logic [1:0] offset, logic [1:0] size);
    return size[1] ? 4'b1111 : (size[0] ? 4'b0011 : 4'b0001) << offset;
  endfunction

  // Repeats a value through the word, so that it is in place at any aligned offset.
  function automatic word_t spread(word_t value, logic [1:0] size);
    return size[1] ? value : size[0] ? {2{value[15:0]}} : {4{value[7:0]}};
  endfunction

  function automatic word_t only_bytes(word_t word, logic [3:0] bytes);
    return word & {{8{bytes[3]}}, {8{bytes[2]}}, {8{bytes[1]}}, {8{bytes[0]}}};
  endfunction

  function automatic word_t with_bytes(word_t word, logic [3:0] bytes, word_t from);
    return only_bytes(word, ~bytes) | only_bytes(from, bytes);
  endfunction

  // Moves byte 0 to this offset.
  function automatic word_t rotated_to(word_t word, logic [1:0] offset);
    word_t rotations[4] = '{word, {word[23:0], word[31:24]}, {word[15:0], word[31:16]},
                            {word[7:0], word[31:8]}};
    return rotations[offset];
  endfunction

  // The byte lanes that a packed access takes of its first word and, above them, of its second.
  function automatic logic [1:0][3:0] bytes_of_words(logic [1:0] offset, logic [3:0] skipped);
    return {4'b0, ~skipped} << offset;
  endfunction

  // The byte lanes of a request that are for the even banks, or for the odd.
  function automatic logic [3:0] lanes_of_side(logic is_odd, logic bank_is_odd, logic [1:0] split);
    logic [3:0] of_first = 4'b1111 << split;
    return split == '0 || is_odd == bank_is_odd ? of_first : ~of_first;
  endfunction

  function automatic word_t extract(word_t word, load_format_t format);
    /*verilator no_inline_task*/
    logic [15:0] half = format.offset[1] ? word[31:16] : word[15:0];
    logic [7:0] low = format.offset[0] ? half[15:8] : half[7:0];
    logic sign = format.is_signed && (format.size[0] ? half[15] : low[7]);
    return {format.size[1] ? word[31:16] : {16{sign}},
            format.size != 2'd0 ? half[15:8] : {8{sign}}, low};
  endfunction

  // Likewise for a word at any offset, some of whose byte lanes have come earlier than the others.
  function automatic word_t extract_packed(logic [3:0] late_bytes, word_t late, word_t early,
                                           load_format_t format, logic [3:0] skipped);
    /*verilator no_inline_task*/
    word_t word = rotated_to(with_bytes(early, late_bytes, late), -format.offset);
    logic sign = format.is_signed && (format.size[0] ? word[15] : word[7]);
    return with_bytes({32{sign && !format.size[1]}}, bytes_at('0, format.size) & ~skipped, word);
  endfunction

  // The layout of a replicated table. One copy of words lies as plain memory does.
  function automatic place_t place_of(logic [1:0] copies, logic [1:0] size, logic [18:0] position,
                                      int unsigned rows);
    /*verilator no_inline_task*/
    logic [18:0] by_copies[4] = '{position >> 3, position >> 2, position >> 1, position};
    logic [15:0] column = 16'(by_copies[copies]);
    logic [15:0] in_bank = size[1] ? column << 2 : size[0] ? column << 1 : column;
    // Found apart from the row, since it would come too late after the shifts.
    logic [5:0] too_far = 6'b111111 << ~copies << (size[1] ? 0 : size[0] ? 1 : 2);
    logic [18:0] upper = position >> $clog2(rows);
    bank_set_t first_banks = {copies == 2'd3, copies[1], copies == 2'd3, copies != 2'd0,
                              copies == 2'd3, copies[1], copies == 2'd3, 1'b1};
    return '{beyond: (upper & {13'h1fff, too_far}) != '0,
             every_copy: first_banks << (position[2:0] & (3'b111 >> copies)),
             row: in_bank[15:2] & 14'(rows - 1),
             offset: in_bank[1:0]};
  endfunction

  // The lowest member of a set and every lane above it.
  function automatic lane_set_t from_lowest(lane_set_t lanes);
    lane_set_t reach = lanes | lanes << 1;
    reach |= reach << 2;
    return reach | reach << 4;
  endfunction

  function automatic lane_set_t only_lowest(lane_set_t lanes);
    return lanes & ~(from_lowest(lanes) << 1);
  endfunction
endpackage
