# The machine to build. One setting reaches RTL, model and compiler: `make SHAPE=3x4`.
SHAPE       ?= 4x4
REACH       ?= 3
MULTIPLIERS ?= fffffffff
OMIT        ?=
CONTEXTS    ?= 512
BANK_KIB    ?= 64
CODE_KIB    ?= 256
OUTSIDE_MIB ?= 256
CACHE_KIB   ?= 64
ZFINX       ?= 1
BUILD       ?= build

# Masks, as MULTIPLIERS is. Left empty, they give floats to the cells without a lane, unless ZFINX is
# 0, and a divider to the last cell that has floats.
FLOATS         ?=
FLOAT_DIVIDERS ?=

# The extensions, as masks too. EXTENSIONS=0 leaves out all that are not named.
EXTENSIONS      ?= fffffffff
DOT_CELLS       ?= $(EXTENSIONS)
SATURATE_CELLS  ?= $(EXTENSIONS)
SAD_CELLS       ?= $(EXTENSIONS)
PACKED_CELLS    ?= $(EXTENSIONS)
SHUFFLE_CELLS   ?= $(EXTENSIONS)
UNALIGNED_CELLS ?= $(EXTENSIONS)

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
  -DBUILT_CACHE_KIB=$(CACHE_KIB) -DBUILT_OMITTED=$(or $(word 2,$(OMITTED)),0) -DBUILT_ZFINX=$(ZFINX) \
  $(FLOATS:%=-DBUILT_FLOATS=0x%ULL) $(FLOAT_DIVIDERS:%=-DBUILT_FLOAT_DIVIDERS=0x%ULL) \
  $(foreach name,DOT SATURATE SAD PACKED SHUFFLE UNALIGNED,-DBUILT_$(name)_CELLS=0x$($(name)_CELLS)ULL)

# Rewritten only when a setting changes, so that what depends on it is rebuilt just then.
MACHINE_STAMP := $(BUILD)/machine.stamp
$(MACHINE_STAMP): FORCE
	$(call remember,$(MACHINE_DEFINES))
