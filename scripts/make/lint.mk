# The linters. clang-tidy is slow, so each file has a stamp and is checked again only when changed.
#   make lint-c FILES='sw/cli/main.c sw/cli/commands.h'     checks just these
FILES ?= $(sort $(shell find sw sim tb scripts -name '*.[ch]' -o -name '*.cpp'))

CORE_C_FILES := $(shell find sw tb -name '*.c' \( -path 'sw/runtime/*' -o -path 'sw/examples/*' \
                  -o -path 'sw/bench/kernels/*' -o -path 'sw/bench/irregular/*' -o -path '*/programs/*' -o -name worker.c \))
CORE_CXX_FILES := $(shell find sw/runtime tb/sw/cxx -name '*.cpp')
TIDY_STAMPS  := $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c $(CORE_CXX_FILES),$(FILES)))
SCRIPTS      := $(sort $(shell find scripts tb -name '*.sh') .ci/run scripts/flows/fusesoc/yosys)

TIDY_FLAGS = -std=c17 $(HOST_CPPFLAGS) $(MACHINE_DEFINES) $(TOOLCHAIN_DEFINES) \
             -DBUILD_DIRECTORY='"$(BUILD)"'
$(CORE_C_FILES:%=$(BUILD)/lint/%.ok): TIDY_FLAGS = $(CORE_CPPFLAGS) -isystem /usr/include/stb \
                                                       -idirafter /usr/include
$(CORE_CXX_FILES:%=$(BUILD)/lint/%.ok): TIDY_FLAGS = $(CORE_CXX_DIALECT) -isystem /usr/include/eigen3

$(BUILD)/lint/%.ok: % .clang-tidy $(filter %.h,$(FILES))
	@mkdir -p $(@D)
	@$(PROGRESS) "  TIDY $<"
	@clang-tidy-19 --quiet $< -- $(TIDY_FLAGS) >$@ 2>&1 || { cat $@; exit 1; }

.PHONY: lint lint-c lint-format lint-shell lint-layers format
lint: lint-c lint-shell lint-layers $(LINTS) ## run the linters

lint-c: lint-format $(TIDY_STAMPS)

lint-format:
	@clang-format-19 --dry-run --Werror $(FILES)

lint-shell:
	shellcheck -x $(SCRIPTS)

lint-layers:
	scripts/layers.sh

format: ## lay out the C files as the linter wants them
	@clang-format-19 -i $(FILES)
