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

  typedef logic [13:0] row_index_t;  // address bits 18:5; smaller banks ignore the upper ones
  typedef logic [NumBanks-1:0] bank_set_t;
  typedef logic [NumLanes-1:0] lane_set_t;

  // The answer to a load or store.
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

  // An access that leaves the data memory. Its data lies in the byte lanes that `bytes` names.
  typedef struct packed {
    logic       write;
    logic [1:0] size;     // log2 of the bytes
    logic [3:0] bytes;
    word_t      address;  // aligned to the size
    word_t      data;
  } bus_access_t;
endpackage
