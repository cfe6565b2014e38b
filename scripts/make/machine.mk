# The machine to build. One setting reaches RTL, model and compiler: `make SHAPE=3x4`.
SHAPE       ?= 4x4
REACH       ?= 3
MULTIPLIERS ?= fffffffff
OMIT        ?=
CONTEXTS    ?= 512
BANK_KIB    ?= 64
CODE_KIB    ?= 256
OUTSIDE_MIB ?= 256
BUILD       ?= build

ROWS    := $(word 1,$(subst x, ,$(SHAPE)))
COLUMNS := $(word 2,$(subst x, ,$(SHAPE)))
ifneq ($(ROWS)x$(COLUMNS),$(SHAPE:%x=))
$(error SHAPE is rows by columns, such as 3x4, not '$(SHAPE)')
endif

ifneq ($(OMIT),)
OMITTED := $(or $(shell scripts/omitted.sh '$(OMIT)'),$(error write OMIT like 'ror sat8:5a5a'))
endif

MACHINE_DEFINES := -DBUILT_ROWS=$(ROWS) -DBUILT_COLUMNS=$(COLUMNS) -DBUILT_REACH=$(REACH) \
  -DBUILT_MULTIPLIERS=0x$(MULTIPLIERS)ULL -DBUILT_CONTEXTS=$(CONTEXTS) \
  -DBUILT_BANK_KIB=$(BANK_KIB) -DBUILT_CODE_KIB=$(CODE_KIB) -DBUILT_OUTSIDE_MIB=$(OUTSIDE_MIB) \
  -DBUILT_OMITTED=$(or $(word 2,$(OMITTED)),0)

# Rewritten only when a setting changes, so that what depends on it is rebuilt just then.
MACHINE_STAMP := $(BUILD)/machine.stamp
$(MACHINE_STAMP): FORCE
	$(call remember,$(MACHINE_DEFINES))
