# Synthesis, and the ULX3S's bitstream. docs/fpga.md explains both.
SYNTH_TOOL    := scripts/synth/tool.sh
SYNTH_SCRIPTS := $(addprefix scripts/synth/,check.ys ecp5.ys wide_mux.v)

BOARD_SOURCES := $(RTL_SOURCES) $(patsubst %,rtl/boards/trefoil_%.sv,\
  board_pkg serial_receiver serial_transmitter boot_loader call_port board)
BOARD_PARAMETERS := $(filter-out OutsideMib=%,$(RTL_PARAMETERS))
BOARD_BUILD      := build/ulx3s
BOARD_MACHINE    := BUILD=$(BOARD_BUILD) BANK_KIB=32 CODE_KIB=64 OUTSIDE_MIB=0

# $(call elaborate,TOP,PARAMETERS,OPTIONS AND FILES) is the start of a Yosys script. The WebAssembly
# build has no threads.
elaborate = read_verilog -lib -specify +/lattice/cells_sim_ecp5.v +/lattice/cells_bb_ecp5.v; \
  read_slang -j 1 --top $(1) $(subst \,,$(2:%=-G %)) $(3); hierarchy -top $(1)

.PHONY: synth synth-check fpga bitstream
synth: synth-check $(BUILD)/synth/statistics.txt ## report the area by module
	@scripts/synth/report.sh $(BUILD)/synth/statistics.txt

synth-check: ## look for latches, combinational loops and memories that were not inferred
	@$(PROGRESS) "  YOSYS $@"
	@$(SYNTH_TOOL) yosys -q -p "$(call elaborate,$(RTL_TOP),$(RTL_PARAMETERS),$(RTL_SOURCES))" \
	  -p 'script scripts/synth/check.ys'

$(BUILD)/synth/statistics.txt: $(RTL_SOURCES) $(SYNTH_SCRIPTS) $(MACHINE_STAMP)
	@mkdir -p $(@D)
	@$(PROGRESS) "  YOSYS $@"
	@$(SYNTH_TOOL) yosys -q -l $(@D)/yosys.log \
	  -p "$(call elaborate,$(RTL_TOP),$(RTL_PARAMETERS),--keep-hierarchy $(RTL_SOURCES))" \
	  -p 'setattr -mod -set keep_hierarchy 1 trefoil*; script scripts/synth/ecp5.ys' \
	  -p 'tee -q -o $@ stat'

fpga: ## build a bitstream for the ULX3S, and the trefoil command that goes with it
	$(MAKE) $(BOARD_MACHINE) all bitstream

bitstream: $(BUILD)/fpga/trefoil.bit
	@grep -E 'Total LUT4s|TRELLIS_FF:|DP16KD:|MULT18X18D:' $(BUILD)/fpga/nextpnr.log
	@grep 'Max frequency' $(BUILD)/fpga/nextpnr.log | tail -n 1

ULX3S_SOURCES := $(BOARD_SOURCES) rtl/boards/trefoil_ulx3s.sv
ULX3S_CLOCK   := rtl/boards/trefoil_ulx3s_clock.v
PLACER_SEED   ?= 1

$(BUILD)/fpga/trefoil.json: $(ULX3S_SOURCES) $(ULX3S_CLOCK) $(SYNTH_SCRIPTS) $(MACHINE_STAMP)
	@mkdir -p $(@D)
	@$(PROGRESS) "  YOSYS $@"
	@$(SYNTH_TOOL) yosys -q -l $(@D)/yosys.log -p 'read_verilog $(ULX3S_CLOCK)' \
	  -p "$(call elaborate,trefoil_ulx3s,$(BOARD_PARAMETERS),$(ULX3S_SOURCES))" \
	  -p 'script scripts/synth/ecp5.ys; write_json $@'

# nextpnr takes the clock's frequency from the PLL's dividers, and fails if it is not reached.
$(BUILD)/fpga/trefoil.config: $(BUILD)/fpga/trefoil.json rtl/boards/ulx3s.lpf
	@$(PROGRESS) "  NEXTPNR $@"
	@$(SYNTH_TOOL) nextpnr-ecp5 --quiet --log $(@D)/nextpnr.log --85k --package CABGA381 --speed 6 \
	  --seed $(PLACER_SEED) --placer-heap-beta 0.8 --placer-heap-timingweight 20 --router router2 \
	  --json $< --lpf rtl/boards/ulx3s.lpf --textcfg $@

$(BUILD)/fpga/trefoil.bit: $(BUILD)/fpga/trefoil.config
	@$(SYNTH_TOOL) ecppack --compress $< $@

.PHONY: test-netlist
test-netlist: ## run a program on the board's synthesised netlist, and compare with the RTL
	$(MAKE) $(BOARD_MACHINE) $(BOARD_BUILD)/fpga/trefoil.json
	NETLIST=$(BOARD_BUILD)/fpga/trefoil.json $(MAKE) $(BOARD_MACHINE) ONLY=tb/netlist test
