# The RTL's files and parameters, for every tool that reads it.
RTL_TOP     := trefoil
RTL_SOURCES := $(shell sed -n 's|^ *- \(rtl/.*\.sv\)$$|\1|p' fusesoc.core)

RTL_PARAMETERS := Rows=$(ROWS) Columns=$(COLUMNS) Reach=$(REACH) \
  Multipliers=36\'h$(MULTIPLIERS) Contexts=$(CONTEXTS) BankKib=$(BANK_KIB) CodeKib=$(CODE_KIB) \
  OutsideMib=$(OUTSIDE_MIB) CacheKib=$(CACHE_KIB) \
  $(if $(OMITTED),Omitted=1404\'h$(firstword $(OMITTED))) \
  Zfinx=$(ZFINX) $(FLOATS:%=Floats=36\'h%) $(FLOAT_DIVIDERS:%=FloatDividers=36\'h%) \
  DotCells=36\'h$(DOT_CELLS) SaturateCells=36\'h$(SATURATE_CELLS) SadCells=36\'h$(SAD_CELLS) \
  PackedCells=36\'h$(PACKED_CELLS) ShuffleCells=36\'h$(SHUFFLE_CELLS) \
  UnalignedCells=36\'h$(UNALIGNED_CELLS)

VERILATOR ?= verilator
VERILATOR_RTL := -Wall --top-module $(RTL_TOP) $(RTL_PARAMETERS:%=-G%) $(RTL_SOURCES)

LINTS += lint-rtl
.PHONY: lint-rtl test-fusesoc
lint-rtl:
	@$(PROGRESS) "  LINT $(RTL_PARAMETERS)"
	@$(VERILATOR) --lint-only --assert -DTREFOIL_ASSERT $(VERILATOR_RTL)

FUSESOC_TARGETS ?= lint sim synth
test-fusesoc: ## run the targets of fusesoc.core, and of a project that depends on it
	@tb/fusesoc/check.sh $(BUILD)/fusesoc $(FUSESOC_TARGETS)
