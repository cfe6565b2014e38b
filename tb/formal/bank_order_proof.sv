// A bank serves one address a cycle. Each of the lanes' requests is served exactly once by each bank
// that it wants, in the order of step and lane, before the array may use its result. None starves:
// the first in that order is served whenever no row port has reserved its bank.
//
// The proof follows any one request, and watches any one bank. Of a store's data it checks the
// lowest bit of each byte.
//
// Uses: tb/formal/watched_memory_pkg.sv tb/formal/watched_memory.sv
// Contracts: memory_contracts_proof.sv has them
// Assertions: 41
// Engine: stepwise
// Slow
// Bug: trefoil_bank_arbiter.sv s/barred = from_lowest(oldest & behind)/barred = oldest \& behind/
// Bug: trefoil_bank_arbiter.sv s/= !commute(.*/= 1'b0;/
// Bug: trefoil_lane_queues.sv s/pending_o\[2\] & ~served_i/pending_o[2]/
module bank_order_proof
  import trefoil_pkg::*;
  import trefoil_memory_pkg::*;
  import watched_memory_pkg::*;
(
  input logic           clk_i,
  input logic           rst_i,
  input memory_inputs_t in_i,
  input logic           follow_i,
  input lane_index_t    lane_i,
  input bank_index_t    bank_i
);
  watched_memory u (.*);

  logic        following_q = 1'b0, due_q, is_head, is_served, is_first, overtakes;
  logic [1:0]  age_q;
  lane_index_t lane_q;
  row_access_t followed_q;  // its banks are those that have yet to serve it
  route_t      route_q;
  bank_set_t   serving;
  lane_request_t head;

  // The watched bank's part of the request, which may be half of a packed access.
  row_index_t own_row;
  logic [3:0] own_bytes;
  assign own_row = bank_i[0] ? followed_q.row : route_q.even_row;
  assign own_bytes = followed_q.bytes & lanes_of_side(bank_i[0], route_q.bank[0], route_q.split);

  assign head = u.u_memory.head[bank_i[0]][lane_q];
  assign is_head = u.u_memory.head_slot[lane_q] == u.u_memory.slot - 2'd1 - age_q;
  for (genvar b = 0; b < NumBanks; b++) begin : g_bank
    assign serving[b] = is_head && u.u_memory.served[b][lane_q];
  end
  assign is_served = serving[bank_i];

  always_ff @(posedge clk_i) begin
    followed_q.banks <= followed_q.banks & ~serving;
    if (in_i.step) age_q <= age_q + 2'd1;
    due_q <= age_q + 2'(in_i.step) >= (in_i.slack ? 2'd2 : 2'd1);
    if (in_i.step && age_q == 2'd2) following_q <= 1'b0;
    if (in_i.step && follow_i && in_i.lane_valid[lane_i]) begin
      {following_q, due_q, age_q, lane_q} <= {1'b1, 1'b0, 2'd0, lane_i};
      followed_q <= u.u_memory.lane_target[lane_i];
      route_q <= u.u_memory.lane_route[lane_i];
      if (!u.u_memory.lane_target[lane_i].write) followed_q.bytes <= '0;
    end
    if (rst_i) following_q <= 1'b0;
  end

  // Only a request of the same step may be overtaken, by merging, and only if that cannot matter.
  // Stated of the queues' heads, which is far easier for the solver.
  always_comb begin
    is_first = 1'b1;
    overtakes = 1'b0;
    for (int unsigned lane = 0; lane < NumLanes; lane++) begin
      automatic lane_request_t other = u.u_memory.head[bank_i[0]][lane];
      automatic logic commutes = other.row != head.row ||
          ((other.bytes & head.bytes) == '0 && (other.bytes == '0) == (head.bytes == '0));
      automatic logic is_hidden = 1'b0;

      for (int age = NumAges - 1; age >= 0; age--) begin
        if (u.wanted[age][lane] != '0 && {2'(age), ~3'(lane)} > {age_q, ~lane_q}) begin
          is_first = 1'b0;
          overtakes |= u.wanted[age][lane][bank_i] && (2'(age) != age_q || is_hidden || !commutes);
          is_hidden = 1'b1;
        end
      end
    end
  end

  always_comb if (following_q) begin
    a_queue_keeps_the_request: assert (
        age_q != 2'd3 && u.wanted[age_q][lane_q] == followed_q.banks && (followed_q.banks == '0 ||
        u.queued[age_q][lane_q] == {route_q.split, route_q.bank, followed_q[49:0]} &&
        u.even_row[age_q][lane_q] == route_q.even_row));
    a_due_follows_age: assert (due_q == (age_q >= (u.had_slack_q ? 2'd2 : 2'd1)));
    a_served_at_most_once: assert (!is_served || followed_q.banks[bank_i]);
    a_served_before_use: assert (!due_q || u.stall || followed_q.banks == '0);
    a_served_in_order: assert (!is_served || !overtakes);
    a_first_is_served: assert (!(is_first && followed_q.banks[bank_i]) || is_served ||
                               u.u_memory.reserved[bank_i]);
    a_bank_does_as_asked: assert (!is_served || (
        u.enable[bank_i] && u.row[bank_i] == head.row &&
        (u.bytes[bank_i] == '0) == (head.bytes == '0) && (head.bytes & ~u.bytes[bank_i]) == '0 &&
        only_bytes((u.data[bank_i] ^ head.data) & 32'h01010101, head.bytes) == '0));
    a_head_is_the_request: assert (!is_head || followed_q.banks == '0 || (
        head.row == own_row && head.bytes == own_bytes &&
        (head.bytes == '0 || head.data == only_bytes(followed_q.data, own_bytes))));
    a_no_other_port_shares_the_bank: assert (!is_served || !u.u_memory.granted.banks[bank_i]);
  end
endmodule
