# The RTL as plain Verilog, and the flows that start from it. docs/flows.md explains them.
PLAIN_VERILOG := $(BUILD)/trefoil.v

.PHONY: verilog
verilog: $(PLAIN_VERILOG) ## write the IP block as one Verilog-2005 file, build/trefoil.v

$(PLAIN_VERILOG): $(RTL_SOURCES) scripts/flows/plain_verilog.ys $(MACHINE_STAMP)
	@$(PROGRESS) "  YOSYS $@"
	@$(SYNTH_TOOL) yosys -q \
	  -p "read_slang -j 1 --top $(RTL_TOP) $(subst \,,$(RTL_PARAMETERS:%=-G %)) $(RTL_SOURCES)" \
	  -p 'script scripts/flows/plain_verilog.ys; write_verilog -noattr $@'

ICARUS_BENCH   := scripts/flows/icarus/icarus_bench.v
ICARUS_SOURCES := $(wildcard scripts/flows/icarus/*.c)
ICARUS_STAMP   := $(BUILD)/icarus/installed

$(ICARUS_STAMP):
	@scripts/setup.sh build iverilog
	@mkdir -p $(@D) && touch $@

$(BUILD)/icarus/bench.vvp: $(ICARUS_BENCH) $(PLAIN_VERILOG) | $(ICARUS_STAMP)
	@$(PROGRESS) "  IVERILOG $@"
	@iverilog -g2005 -o $@ $^

$(BUILD)/icarus/host.vpi: $(ICARUS_SOURCES) $(wildcard scripts/flows/icarus/*.h) $(HOST_LIBRARY) \
                          | $(ICARUS_STAMP)
	@$(PROGRESS) "  CC   $@"
	@$(HOST_CC) $(HOST_CPPFLAGS) $(HOST_CFLAGS) $(HOST_LDFLAGS) -fPIC -shared -Wl,--exclude-libs,ALL \
	  $(patsubst -I%,-isystem %,$(filter -I%,$(shell iverilog-vpi --cflags))) \
	  $(filter-out %.h,$^) $(HOST_LDLIBS) -o $@

# Verilator has the standard's header too, so the linter needs no Icarus.
$(ICARUS_SOURCES:%=$(BUILD)/lint/%.ok): HOST_CPPFLAGS += $(BENCH_INCLUDES)

.PHONY: icarus
icarus: override export PROG := $(value PROG)
icarus: override export ARGS := $(value ARGS)
icarus: all $(BUILD)/icarus/bench.vvp $(BUILD)/icarus/host.vpi ## run an example, or PROG=, in Icarus, and compare with the RTL
	@scripts/flows/icarus/compare.sh $(BUILD)

LITEX_MACHINE ?= BUILD=build/litex SHAPE=2x2 ZFINX=0 EXTENSIONS=0 CONTEXTS=64 BANK_KIB=8 CODE_KIB=32 \
                 OUTSIDE_MIB=1 CACHE_KIB=4

.PHONY: litex litex-sim
litex: ## install LiteX, and run a program on a small Trefoil in its simulated SoC
	$(MAKE) $(LITEX_MACHINE) litex-sim

litex-sim: all $(PLAIN_VERILOG)
	@scripts/flows/litex.sh $(BUILD)

LINTS += lint-python
.PHONY: lint-python
lint-python:
	@scripts/flows/python_tools.sh build/python/lint ruff==0.17.8 mypy==2.5.0
	@cd sw/host/litex && bin=$(CURDIR)/build/python/lint/bin && \
	  $$bin/ruff check --quiet --no-cache && $$bin/ruff format --quiet --no-cache --diff && \
	  $$bin/mypy --no-error-summary --cache-dir $$bin/../cache .
