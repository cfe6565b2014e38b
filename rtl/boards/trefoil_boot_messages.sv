// Spells out why the flash loader starts no program.
//
// Contract: message_i is steady from the cycle in which active_i rises. byte_o moves on with
//           sent_i, and done_o comes with that of the newline.
module trefoil_boot_messages
  import trefoil_board_pkg::*;
(
  input  logic       clk_i,
  input  logic       active_i,
  input  message_e   message_i,
  output logic [7:0] byte_o,
  input  logic       sent_i,
  output logic       done_o
);
  localparam Blank = "boot: the flash holds no image\n";
  localparam Damaged = "boot: the image is damaged: wrong CRC\n";
  localparam Foreign = "boot: the image has an unknown format\n";
  localparam Malformed = "boot: the image has a bad record\n";
  localparam Refused = "boot: the machine refuses an access\n";
  localparam Text = {Refused, Malformed, Foreign, Damaged, Blank};

  // A string's first byte is its highest.
  function automatic logic [7:0] first_byte_of(message_e message);
    case (message)
      MessageBlank:     return 8'($bits(Blank) / 8 - 1);
      MessageDamaged:   return 8'($bits({Damaged, Blank}) / 8 - 1);
      MessageForeign:   return 8'($bits({Foreign, Damaged, Blank}) / 8 - 1);
      MessageMalformed: return 8'($bits({Malformed, Foreign, Damaged, Blank}) / 8 - 1);
      MessageRefused:   return 8'($bits(Text) / 8 - 1);
      default:          return '0;
    endcase
  endfunction

  logic [7:0] index;
  logic [5:0] sent_q;

  assign index  = first_byte_of(message_i) - 8'(sent_q);
  assign byte_o = Text[8*index+:8];
  assign done_o = sent_i && byte_o == "\n";

  always_ff @(posedge clk_i) sent_q <= active_i ? sent_q + 6'(sent_i) : '0;
endmodule
