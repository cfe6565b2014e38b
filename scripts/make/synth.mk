# Synthesis, and the ULX3S's bitstream. docs/fpga.md explains both.
SYNTH_TOOL    := scripts/synth/tool.sh
SYNTH_SCRIPTS := $(addprefix scripts/synth/,check.ys ecp5.ys wide_mux.v two_way_box.v two_way_lut.v)

board_files    = $(patsubst %,rtl/boards/trefoil_%.sv,$(1))
BOARD_SOURCES := $(RTL_SOURCES) $(call board_files,board_pkg sdram_pkg serial_receiver \
  serial_transmitter serial_line boot_loader flash_reader boot_messages flash_loader loaders \
  call_port lite_manager board_bus sdram_controller peripherals standalone)
BOARD_BUILD    := build/ulx3s
BOARD_FEATURES := ZFINX=0 EXTENSIONS=0
BOARD_CACHE    ?= 16
BOARD_MACHINE  := BUILD=$(BOARD_BUILD) BANK_KIB=32 CODE_KIB=64 OUTSIDE_MIB=32 \
                  CACHE_KIB=$(BOARD_CACHE) $(BOARD_FEATURES)

LINTS += lint-serial-board
.PHONY: lint-serial-board
lint-serial-board:
	$(VERILATOR) --lint-only -Wall --top-module trefoil_board -GRows=2 -GColumns=2 \
	  $(BOARD_SOURCES) $(call board_files,board)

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

# The floating-point units are counted with their users, which leave parts of them out.
MERGED_MODULES := trefoil_float_* trefoil_cell_skip*

$(BUILD)/synth/statistics.txt: $(RTL_SOURCES) $(SYNTH_SCRIPTS) $(MACHINE_STAMP)
	@mkdir -p $(@D)
	@$(PROGRESS) "  YOSYS $@"
	@$(SYNTH_TOOL) yosys -q -w 'did not match any module' -l $(@D)/yosys.log \
	  -p "$(call elaborate,$(RTL_TOP),$(RTL_PARAMETERS),--keep-hierarchy $(RTL_SOURCES))" \
	  -p 'setattr -mod -set keep_hierarchy 1 trefoil*' \
	  -p 'setattr -mod -unset keep_hierarchy $(MERGED_MODULES); script scripts/synth/ecp5.ys' \
	  -p 'tee -q -o $@ stat'

.PHONY: synth-features
synth-features: ## report the LUTs that each packed feature adds to a cell
	@scripts/synth/features.sh $(RTL_SOURCES)

fpga: ## build a bitstream for the ULX3S and its trefoil command; PROGRAM=FILE puts a program in
	$(MAKE) $(BOARD_MACHINE) all bitstream

bitstream: $(BUILD)/fpga/trefoil.bit
	@grep -E 'Total LUT4s|TRELLIS_FF:|DP16KD:|MULT18X18D:' $(BUILD)/fpga/pack.log
	@scripts/synth/check_clock.sh $(BUILD)/fpga/nextpnr.log $(CLOCK_MHZ)

ULX3S_SOURCES := $(BOARD_SOURCES) $(call board_files,ecp5_tap ulx3s)
ULX3S_CELLS   := $(patsubst %,rtl/boards/trefoil_ulx3s_%.v,clock pads jtag)
CLOCK_DIVIDER ?= 18
CLOCK_DEFINE  := -DCLOCK_DIVIDER=$(CLOCK_DIVIDER)
CLOCK_MHZ      = $(shell awk 'BEGIN { print 600 / $(CLOCK_DIVIDER) }')
PLACER_SEED   ?= 1

$(BUILD)/fpga/clock.stamp: FORCE
	$(call remember,$(CLOCK_DIVIDER))

$(BUILD)/fpga/seed.stamp: FORCE
	$(call remember,$(PLACER_SEED))

# The design is routed with random words in its memories, by which they are found afterwards.
PLACEHOLDERS := $(BUILD)/fpga/placeholders
$(PLACEHOLDERS)/all.hex: scripts/synth/placeholders.sh $(MACHINE_STAMP)
	@$< $(@D) $(CODE_KIB) $(BANK_KIB)

$(BUILD)/fpga/trefoil.json: $(ULX3S_SOURCES) $(ULX3S_CELLS) $(SYNTH_SCRIPTS) scripts/synth/ulx3s.ys \
                            $(PLACEHOLDERS)/all.hex $(BUILD)/fpga/clock.stamp
	@$(PROGRESS) "  YOSYS $@"
	@$(SYNTH_TOOL) yosys -q -l $(@D)/yosys.log -p 'read_verilog $(CLOCK_DEFINE) $(ULX3S_CELLS)' \
	  -p "$(call elaborate,trefoil_ulx3s,$(RTL_PARAMETERS),$(CLOCK_DEFINE) \
	        -G Contents=\"$(PLACEHOLDERS)\" $(ULX3S_SOURCES))" \
	  -p 'script scripts/synth/ecp5.ys; script scripts/synth/ulx3s.ys; write_json $@'

PLACER         := $(BUILD)/placer/place
PLACER_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard scripts/synth/placer/*.c))
TEST_ARCHIVES  += $(filter-out %/main.o,$(PLACER_OBJECTS))
-include $(PLACER_OBJECTS:.o=.d)

$(PLACER): $(PLACER_OBJECTS) $(HOST_LIBRARY)
	@mkdir -p $(@D)
	@$(HOST_CC) $(HOST_LDFLAGS) $^ -ljansson -lm -o $@

# The PLL's constraint does not survive in a packed netlist, so the frequency is given. The router
# aims 8 % higher, because the delays that it works with are shorter than those of the final analysis.
ROUTER_MHZ = $(shell awk 'BEGIN { print 1.08 * $(CLOCK_MHZ) }')
NEXTPNR = $(SYNTH_TOOL) nextpnr-ecp5 --quiet --85k --package CABGA381 --speed 6 --router router2 \
          --freq $(ROUTER_MHZ) --timing-allow-fail --lpf $(BUILD)/fpga/pins.lpf

WIFI_GPIO0_PIN ?= L2
$(BUILD)/fpga/pins.stamp: FORCE
	$(call remember,$(WIFI_GPIO0_PIN))

$(BUILD)/fpga/pins.lpf: rtl/boards/ulx3s.lpf $(BUILD)/fpga/pins.stamp
	@sed '/wifi_gpio0_o/s/"L2"/"$(WIFI_GPIO0_PIN)"/' $< >$@

$(BUILD)/fpga/packed.json: $(BUILD)/fpga/trefoil.json $(BUILD)/fpga/pins.lpf
	@$(PROGRESS) "  PACK $@"
	@$(NEXTPNR) --log $(@D)/pack.log --pack-only --json $< --write $@

$(BUILD)/fpga/placed.json: $(BUILD)/fpga/packed.json $(PLACER) $(BUILD)/fpga/seed.stamp
	@$(PROGRESS) "  PLACE $@"
	@$(PLACER) $< $@ $(PLACER_SEED)

$(BUILD)/fpga/trefoil.config: $(BUILD)/fpga/placed.json
	@$(PROGRESS) "  ROUTE $@, which $(@D)/nextpnr.log follows"
	@$(NEXTPNR) --log $(@D)/nextpnr.log --no-pack --no-place --tmg-ripup --json $< --textcfg $@

# A linked program for the bitstream to start. Without one, the memories hold zeros.
PROGRAM ?=

$(BUILD)/fpga/contents.hex: $(PLACEHOLDERS)/all.hex $(if $(PROGRAM),$(TREFOIL)) FORCE
	@scripts/synth/contents.sh $< $@ $(if $(PROGRAM),$(TREFOIL) '$(PROGRAM)')

REFILL         := $(BUILD)/refill/refill
REFILL_OBJECTS := $(patsubst %,$(BUILD)/obj/scripts/synth/refill/%.o,main refill)
TEST_ARCHIVES  += $(filter-out %/main.o,$(REFILL_OBJECTS))
-include $(REFILL_OBJECTS:.o=.d)

$(REFILL): $(REFILL_OBJECTS) $(HOST_LIBRARY)
	@mkdir -p $(@D)
	@$(HOST_CC) $(HOST_LDFLAGS) $^ -o $@

$(BUILD)/fpga/trefoil.bit: $(BUILD)/fpga/contents.hex $(BUILD)/fpga/trefoil.config $(REFILL)
	@scripts/synth/check_clock.sh $(@D)/nextpnr.log $(CLOCK_MHZ) >/dev/null
	@$(REFILL) $(@D)/trefoil.config $(PLACEHOLDERS)/all.hex $< $(@D)/refilled.config
	@$(SYNTH_TOOL) ecppack --compress $(@D)/refilled.config $@

.PHONY: test-netlist
test-netlist: ## run a program on the board's synthesised netlist, and compare with the RTL
	$(MAKE) $(BOARD_MACHINE) $(BOARD_BUILD)/fpga/trefoil.json
	NETLIST=$(BOARD_BUILD)/fpga/trefoil.json CLOCK_MHZ=$(CLOCK_MHZ) \
	  $(MAKE) $(BOARD_MACHINE) ONLY=tb/netlist test

PACKED_NETLIST       := $(BUILD)/synth/packed_units.json
PACKED_UNITS_SOURCES := $(RTL_SOURCES) tb/netlist/packed_units.sv

$(PACKED_NETLIST): $(PACKED_UNITS_SOURCES) $(SYNTH_SCRIPTS)
	@mkdir -p $(@D)
	@$(PROGRESS) "  YOSYS $@"
	@$(SYNTH_TOOL) yosys -q -p "$(call elaborate,packed_units,,$(PACKED_UNITS_SOURCES))" \
	  -p 'script scripts/synth/ecp5.ys; write_json $@'

# The packed accesses need the whole memory system, which a small board has too.
.PHONY: test-netlist-packed
test-netlist-packed: $(PACKED_NETLIST) ## hold the packed operations' netlists to the model and the RTL
	PACKED_NETLIST=$< $(MAKE) ONLY=tb/netlist test
	$(MAKE) BOARD_BUILD=build/packed_board BOARD_FEATURES='ZFINX=0 SHAPE=2x2' test-netlist

LINTS += lint-packed-units
.PHONY: lint-packed-units
lint-packed-units:
	$(VERILATOR) --lint-only -Wall -Wno-UNUSEDPARAM --top-module packed_units $(PACKED_UNITS_SOURCES)
