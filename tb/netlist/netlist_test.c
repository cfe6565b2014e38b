// The netlist that goes to place and route, booted through its serial pins: `make test-netlist`.
#include "arch/machine.h"
#include "netlist.h"
#include "tb/support/board_rig.h"
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
  Netlist netlist;
  Net receive, reset, transmit;
} Board;

static bool cycle(void *context, bool receive, bool reset) {
  Board *board = context;
  netlist_drive(&board->netlist, board->receive, receive);
  netlist_drive(&board->netlist, board->reset, reset);
  netlist_cycle(&board->netlist);
  return board->netlist.levels[board->transmit];
}

Test(netlist, gives_the_output_and_cycle_count_of_the_rtl) {
  const char *path = getenv("NETLIST"), *megahertz = getenv("CLOCK_MHZ");
  if (!path || !megahertz) cr_skip_test("make test-netlist runs this");
  Board board;
  netlist_read(&board.netlist, path, "trefoil_ulx3s");
  board.receive = netlist_port(&board.netlist, "receive_i");
  board.reset = netlist_port(&board.netlist, "reset_button_i");
  board.transmit = netlist_port(&board.netlist, "transmit_o");

  Machine machine = machine_built();
  const char *program =
      machine_cells_that_do(&machine, OP_LP)
          ? compile(WORDS("tb/netlist/programs/unaligned.c"))
          : compile(WORDS("tb/rtl/boards/programs/lookup.c", "tb/rtl/boards/programs/lookup.loop"));
  BoardRig rig = board_rig_open(&board, cycle, (unsigned)lround(strtod(megahertz, NULL)));
  Outcome run = board_rig_run(&rig, program, NULL, NULL);
  cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
  cr_assert_str_eq(run.out, run_on(ON_RTL, program, NULL).out);
  cr_log_info("after %lu cycles it printed:\n%s", rig.cycles, run.out);
  board_rig_close(&rig);
}
