# libFuzzer, with AddressSanitizer and UBSan, on each target in tb/fuzz.
#   make fuzz-loop_image FUZZ_SECONDS=60     runs just one, for a minute
FUZZ_SECONDS ?= 600
FUZZ_TARGETS := loop_assembly loop_image boot_protocol flash_image
FUZZ_SOURCES := sim/board/boot_protocol.c tb/fuzz/check_loop.c sw/formats/graph_export.c \
  sw/formats/machine_json.c $(addprefix sim/model/,array.c decode.c function_unit.c memory.c \
  sequencer.c) $(wildcard sw/arch/*.c sw/formats/loopasm/*.c) sw/support/arena.c \
  sw/support/spelling.c

$(BUILD)/fuzz/%/fuzzer: tb/fuzz/%.c $(FUZZ_SOURCES) $(wildcard sw/arch/*.h sw/formats/loopasm/*.h)
	@scripts/setup.sh build libclang-rt-19-dev
	@mkdir -p $(@D)/corpus
	@$(PROGRESS) "  CC   $@"
	@$(HOST_CC) $(HOST_CPPFLAGS) $(MACHINE_DEFINES) $(HOST_DIALECT) -O1 -g -Dfuzz_$*=LLVMFuzzerTestOneInput \
	  -fsanitize=fuzzer $(SANITIZERS) -fno-sanitize-recover=all $(filter %.c %.o,$^) \
	  -ljansson -lz -o $@

# The loaders' RTL is compiled once more, so that its branches guide the fuzzer.
$(BUILD)/fuzz/%.o: $(BUILD)/obj/%/all.cc
	@mkdir -p $(@D)
	@$(BENCH_COMPILE) -O2 -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp -c $< -o $@

fuzzed_design = $(BUILD)/fuzz/$(1).o $(BUILD)/obj/$(1)/adapter.o \
  $(patsubst %,$(BUILD)/obj/verilator/%.o,verilated verilated_threads)

$(BUILD)/fuzz/boot_protocol/fuzzer: tb/fuzz/boot_loader.c tb/fuzz/boot_rig.c \
  $(call fuzzed_design,boot_bench)
$(BUILD)/fuzz/flash_image/fuzzer: tb/fuzz/flash_rig.c $(wildcard sim/image/*.c) \
  $(call fuzzed_design,trefoil_flash_loader)

# The leading zero chooses the 4x4 machine.
$(BUILD)/fuzz/loop_assembly/corpus/example: docs/loop-assembly.md sw/examples/by_hand/loops.loop
	@mkdir -p $(@D)
	@{ printf 0; cat sw/examples/by_hand/loops.loop; } >$@
	@grep -o '`[^`"\\]*`' $< | tr ' `' '\n\n' | sort -u | sed -n 's/^[!-~]\{1,20\}$$/"&"/p' >$(@D)/../words
fuzz-loop_assembly: $(BUILD)/fuzz/loop_assembly/corpus/example
fuzz-loop_assembly: FUZZ_FLAGS := -dict=$(BUILD)/fuzz/loop_assembly/words

.PHONY: fuzz $(FUZZ_TARGETS:%=fuzz-%)
fuzz: $(FUZZ_TARGETS:%=fuzz-%) ## fuzz the parsers of outside input, ten minutes each

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(BUILD)/fuzz/%/fuzzer
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=5 -artifact_prefix=$(<D)/ $(FUZZ_FLAGS) $(<D)/corpus
