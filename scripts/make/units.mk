# The data memory and the table units under Verilator, for the tests in tb/rtl/memory and table.
UNITS_DIR     := $(BUILD)/obj/memory_units
UNITS_LIBRARY := $(BUILD)/obj/libmemory_units.a
UNITS_RTL     := $(filter-out %_pkg.sv,$(filter $(addprefix %/,$(notdir $(wildcard rtl/memory/* \
                   rtl/table/*))),$(RTL_SOURCES)))
UNITS_SOURCES := tb/rtl/memory/memory_units.vlt $(filter %_pkg.sv,$(RTL_SOURCES)) $(UNITS_RTL) \
                 tb/rtl/memory/memory_units.sv

ifneq ($(filter tb tb/ tb/rtl tb/rtl/ tb/rtl/memory% tb/rtl/table%,$(or $(ONLY),tb)),)
TEST_ARCHIVES += $(UNITS_LIBRARY)
endif

$(UNITS_DIR)/all.cc: $(UNITS_SOURCES) $(BUILD)/obj/bench.flags
	@echo "  VERILATE memory_units"
	@rm -rf $(@D) && mkdir -p $(@D)
	@$(VERILATOR) --cc --prefix Vunits --top-module memory_units -O3 --x-assign unique \
	  --x-initial unique $(VERILATOR_EXTRA) --Mdir $(@D) $(UNITS_SOURCES)
	@cd $(@D) && printf '#include "%s"\n' *.cpp >all.cc

$(UNITS_DIR)/all.o: $(UNITS_DIR)/all.cc
	@echo "  CXX  $<"
	@$(BENCH_COMPILE) -O0 -c $< -o $@

$(UNITS_DIR)/adapter.o: sim/rtl/verilated_design.cpp sim/rtl/verilated_design.h $(UNITS_DIR)/all.cc
	@$(BENCH_COMPILE) -I$(@D) -DVM_TRACE=0 -DDESIGN_CLASS=Vunits -DDESIGN_HEADER='<Vunits.h>' \
	  -DDESIGN_NAME=memory_units -c $< -o $@

$(UNITS_LIBRARY): $(UNITS_DIR)/all.o $(UNITS_DIR)/adapter.o \
                  $(patsubst %,$(BUILD)/obj/tb/rtl/memory/%.o,unit accesses rig)
	@rm -f $@ && ar rcs $@ $^
