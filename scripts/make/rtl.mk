# The RTL's files and parameters, for every tool that reads it.
RTL_TOP     := trefoil
RTL_LIST    := rtl/files.f
RTL_SOURCES := $(file <$(RTL_LIST))
RTL_SOURCES := $(strip $(RTL_SOURCES))

RTL_PARAMETERS := Rows=$(ROWS) Columns=$(COLUMNS) Reach=$(REACH) \
  Multipliers=36\'h$(MULTIPLIERS) Contexts=$(CONTEXTS) BankKib=$(BANK_KIB) CodeKib=$(CODE_KIB) \
  OutsideMib=$(OUTSIDE_MIB)

VERILATOR ?= verilator
VERILATOR_RTL := -Wall --top-module $(RTL_TOP) $(RTL_PARAMETERS:%=-G%) $(RTL_SOURCES)

.PHONY: lint-rtl
lint-rtl:
	$(VERILATOR) --lint-only --assert -DTREFOIL_ASSERT $(VERILATOR_RTL)
