# The RTL's files and parameters, for every tool that reads it.
RTL_TOP     := trefoil
RTL_SOURCES := $(shell sed -n 's|^ *- \(rtl/.*\.sv\)$$|\1|p' fusesoc.core)

RTL_PARAMETERS := Rows=$(ROWS) Columns=$(COLUMNS) Reach=$(REACH) \
  Multipliers=36\'h$(MULTIPLIERS) Contexts=$(CONTEXTS) BankKib=$(BANK_KIB) CodeKib=$(CODE_KIB) \
  OutsideMib=$(OUTSIDE_MIB)

VERILATOR ?= verilator
VERILATOR_RTL := -Wall --top-module $(RTL_TOP) $(RTL_PARAMETERS:%=-G%) $(RTL_SOURCES)

# The other machines that are kept working. Between them they move every parameter.
SHAPES          := 2x2 3x4 6x6 small
SHAPE_2x2       := SHAPE=2x2 CODE_KIB=1024
SHAPE_3x4       := SHAPE=3x4 CONTEXTS=128 MULTIPLIERS=a5a
SHAPE_6x6       := SHAPE=6x6 REACH=2 OUTSIDE_MIB=16
SHAPE_small     := BANK_KIB=32 CODE_KIB=96 CONTEXTS=64 OUTSIDE_MIB=0
SHAPE_smallest  := SHAPE=2x2 REACH=1 BANK_KIB=4 CODE_KIB=4 CONTEXTS=32 MULTIPLIERS=0 OUTSIDE_MIB=0
SHAPE_TESTS     := $(wildcard tb/system) tb/rtl/core tb/rtl/soc
SHAPE_LINTS     := $(addprefix lint-shape-,$(SHAPES) smallest)
LINTS           += lint-rtl $(SHAPE_LINTS)

.PHONY: lint-rtl $(SHAPE_LINTS) test-shapes $(SHAPES:%=test-shape-%) test-fusesoc
lint-rtl:
	@$(PROGRESS) "  LINT $(RTL_PARAMETERS)"
	@$(VERILATOR) --lint-only --assert -DTREFOIL_ASSERT $(VERILATOR_RTL)

$(SHAPE_LINTS): lint-shape-%:
	@$(MAKE) --no-print-directory $(SHAPE_$*) lint-rtl

test-shapes: $(SHAPES:%=test-shape-%) ## run the system tests on each other shape of machine

$(SHAPES:%=test-shape-%): test-shape-%:
	$(MAKE) $(SHAPE_$*) BUILD=build/shapes/$* ONLY='$(SHAPE_TESTS)' test

FUSESOC_TARGETS ?= lint sim synth
test-fusesoc: ## run the targets of fusesoc.core, and of a project that depends on it
	@tb/fusesoc/check.sh $(BUILD)/fusesoc $(FUSESOC_TARGETS)

# The host's driver belongs to the user's system, so only the tests link it.
DRIVER_OBJECTS := $(addprefix $(BUILD)/obj/sw/host/,trefoil_host.o example/client.o)
TEST_ARCHIVES  += $(DRIVER_OBJECTS)
-include $(DRIVER_OBJECTS:.o=.d)
