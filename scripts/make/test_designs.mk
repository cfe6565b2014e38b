# Designs that only tests simulate. Each becomes a VerilatedDesign that has its top module's name.
#   $(eval $(call test_design,TOP,SOURCES,PARAMETERS,TEST FOLDERS,HELPER C FILES))
# It is linked if ONLY names one of the folders, something in them, or something above them.
only_covers = $(strip $(foreach only,$(patsubst %/,%,$(or $(ONLY),tb)),\
  $(filter $(only)/%,$(1:%=%/)) $(filter $(1:%=%/%),$(only))))

define test_design
TEST_ARCHIVES += $$(if $$(call only_covers,$(4)),$(BUILD)/obj/lib$(1).a)
LINTS         += lint-$(1)

$(BUILD)/obj/$(1)/all.cc: $(2) $(BUILD)/obj/bench.flags
	@$(PROGRESS) "  VERILATE $(1)"
	@rm -rf $$(@D) && mkdir -p $$(@D)
	@$(VERILATOR) --cc --prefix V$(1) --top-module $(1) $(3:%=-G%) -O3 --x-assign unique \
	  --x-initial unique --output-split 0 $(ASSERTIONS) $(VERILATOR_EXTRA) --Mdir $$(@D) $(2)
	@cd $$(@D) && { printf '#include "%s"\n' *.cpp | grep -v __Slow; \
	  echo '#pragma clang optimize off'; printf '#include "%s"\n' *__Slow.cpp; } >all.cc

$(BUILD)/obj/$(1)/all.o: $(BUILD)/obj/$(1)/all.cc
	@$(PROGRESS) "  CXX  $$<"
	@$$(BENCH_COMPILE) $$(or $$(DESIGN_OPTIMISE),-O0) -c $$< -o $$@

$(BUILD)/obj/$(1)/adapter.o: sim/rtl/verilated_design.cpp $(BUILD)/obj/$(1)/all.cc
	@$$(BENCH_COMPILE) -I$$(@D) -DVM_TRACE=0 -DDESIGN_CLASS=V$(1) -DDESIGN_HEADER='<V$(1).h>' \
	  -DDESIGN_NAME=$(1) -c $$< -o $$@

$(BUILD)/obj/lib$(1).a: $(addprefix $(BUILD)/obj/,$(1)/all.o $(1)/adapter.o $(5:.c=.o))
	@rm -f $$@ && ar rcs $$@ $$^

-include $(5:%.c=$(BUILD)/obj/%.d)

.PHONY: lint-$(1)
lint-$(1):
	@$(VERILATOR) --lint-only -Wall $(ASSERTIONS) --top-module $(1) $(3:%=-G%) $(2)
endef

ACCELERATOR_SOURCES := tb/rtl/array/accelerator_bench.vlt \
  $(filter rtl/trefoil_% rtl/float/% rtl/array/% rtl/sequencer/% %/trefoil_crf.sv \
    %/trefoil_ram.sv,$(RTL_SOURCES)) tb/rtl/array/accelerator_bench.sv

$(eval $(call test_design,accelerator_bench,$(ACCELERATOR_SOURCES),\
  $(filter-out CodeKib=% OutsideMib=% CacheKib=%,$(RTL_PARAMETERS)),tb/rtl/array tb/rtl/sequencer,\
  tb/rtl/array/loop_rig.c tb/rtl/array/loop_lockstep.c))
$(BUILD)/obj/accelerator_bench/all.o: DESIGN_OPTIMISE := -O1

MEMORY_UNITS_SOURCES := tb/rtl/memory/memory_units.vlt \
  $(filter rtl/trefoil_% rtl/memory/% rtl/cache/% rtl/table/%,$(RTL_SOURCES)) tb/rtl/memory/memory_units.sv

$(eval $(call test_design,memory_units,$(MEMORY_UNITS_SOURCES),,tb/rtl/memory tb/rtl/table,\
  $(patsubst %,tb/rtl/memory/%.c,unit accesses bursts rig)))

# Each test chooses the initial values, by the folder in which it powers the board up.
STANDALONE_PARAMETERS := $(filter-out OutsideMib=%,$(RTL_PARAMETERS)) ClocksPerBit=4 \
  OutsideMib=$(if $(filter 0,$(OUTSIDE_MIB)),0,32) Contents=\".\"
$(eval $(call test_design,trefoil_standalone,tb/rtl/boards/trefoil_standalone.vlt $(BOARD_SOURCES),\
  $(STANDALONE_PARAMETERS),tb/rtl/boards,tb/rtl/boards/board.c))
$(BUILD)/obj/trefoil_standalone/all.o: DESIGN_OPTIMISE := -O1

BUS_BENCH_SOURCES := tb/rtl/board_bus/bus_bench.vlt rtl/trefoil_pkg.sv \
  $(call board_files,board_pkg sdram_pkg board_bus sdram_controller peripherals) \
  tb/rtl/board_bus/bus_bench.sv
$(eval $(call test_design,bus_bench,$(BUS_BENCH_SOURCES),,tb/rtl/board_bus,\
  tb/rtl/board_bus/bus_rig.c))

FLASH_LOADER_SOURCES := tb/fuzz/flash_loader.vlt rtl/trefoil_pkg.sv rtl/trefoil_hold_check.sv \
  $(call board_files,board_pkg flash_reader boot_messages flash_loader)
$(eval $(call test_design,trefoil_flash_loader,$(FLASH_LOADER_SOURCES),,tb/sim/image tb/fuzz,\
  tb/fuzz/flash_image.c tb/fuzz/flash_rig.c))

BOOT_BENCH_SOURCES := tb/fuzz/boot_bench.vlt rtl/trefoil_pkg.sv rtl/trefoil_hold_check.sv \
  $(patsubst %,rtl/boards/trefoil_%.sv,board_pkg serial_receiver serial_transmitter boot_loader) \
  tb/fuzz/boot_bench.sv

$(eval $(call test_design,boot_bench,$(BOOT_BENCH_SOURCES),,tb/rtl/boards tb/fuzz,\
  $(patsubst %,tb/fuzz/boot_%.c,protocol loader rig)))

TEST_NEEDS += $(if $(call only_covers,tb/sw/compiler/staging),$(LESSER)/uncached)

ECP5_BENCH_SOURCES := tb/rtl/debug/ecp5_bench.vlt rtl/trefoil_pkg.sv rtl/debug/trefoil_debug_pkg.sv \
  rtl/debug/trefoil_debug_transport.sv rtl/boards/trefoil_ecp5_tap.sv tb/rtl/debug/ecp5_bench.sv

$(eval $(call test_design,ecp5_bench,$(ECP5_BENCH_SOURCES),,tb/rtl/debug))

# The `trefoil` command once more, on RTL with mistakes in its source. Its runs are short, so it is
# not optimised. Its adapter comes before the archives, and so takes the place of the real one.
FAULTY     := $(BUILD)/obj/faulty
TEST_NEEDS += $(if $(call only_covers,tb/sim/checker),$(FAULTY)/trefoil)

$(FAULTY)/all.cc: tb/sim/checker/source_faults.sed $(BENCH_SOURCES) $(BUILD)/obj/bench.flags
	@$(PROGRESS) "  VERILATE trefoil, with faults"
	@rm -rf $(@D) && mkdir -p $(@D)
	@sed -f $< $(RTL_SOURCES) >$(@D)/faulty.sv
	@$(VERILATOR) $(filter-out --trace% -O3,$(BENCH_VERILATE)) $(ASSERTIONS) -Wno-lint --Mdir $(@D) \
	  $(filter %.vlt,$(BENCH_SOURCES)) $(@D)/faulty.sv $(filter-out $(RTL_SOURCES) %.vlt,$(BENCH_SOURCES))
	@cd $(@D) && printf '#include "%s"\n' *.cpp $(abspath sim/rtl/verilated_design.cpp) >all.cc

$(FAULTY)/all.o: $(FAULTY)/all.cc sim/rtl/verilated_design.cpp
	@$(PROGRESS) "  CXX  $<"
	@$(BENCH_COMPILE) -I$(@D) -O0 -DVM_TRACE=0 -DDESIGN_CLASS=Vbench -DDESIGN_HEADER='"$(abspath $(@D))/Vbench.h"' \
	  -DDESIGN_NAME=bench_design -c $< -o $@

$(FAULTY)/trefoil: $(FAULTY)/all.o $(TREFOIL)
	@$(HOST_CXX) $(HOST_LDFLAGS) $< $(CLI_OBJECTS) $(HOST_ARCHIVES) $(HOST_LDLIBS) -o $@
