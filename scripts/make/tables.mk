# The benchmark's table programs, each with 1, 2, 4 and 8 copies and with the compiler's choice.
#   make bench-tables     just these
COPY_VARIANTS := copies-1 copies-2 copies-4 copies-8
TABLE_BENCH   := sw/bench/programs/tables
OTHER_RESULTS := $(PROGRAM_RESULTS)

# A program that makes its own table reads COPIES.
$(foreach n,1 2 4 8,$(eval OPTIONS_copies-$(n) := --table-copies $(n) -DCOPIES=$(n)))

$(call program,gathers,$(TABLE_BENCH)/gathers.c $(HARNESS),,$(COPY_VARIANTS))
$(call program,one_bank,$(TABLE_BENCH)/gathers.c $(HARNESS) -DONE_BANK,,$(COPY_VARIANTS))
$(call program,generator,$(TABLE_BENCH)/generator.c $(HARNESS) -DALONE,,$(COPY_VARIANTS))
$(call program,create,$(TABLE_BENCH)/generator.c $(HARNESS),,$(COPY_VARIANTS))
$(foreach name,look_up byte_counts sliced_crc32,\
  $(call program,$(name),$(TABLE_BENCH)/$(name).c $(HARNESS),,array $(COPY_VARIANTS)))
$(call program,aes,sw/bench/kernels/aes128.c $(HARNESS),,array $(COPY_VARIANTS))
$(call program,blur,sw/examples/tables/gaussian.c $(STB),,$(COPY_VARIANTS))
$(call program,bilateral,sw/examples/tables/bilateral.c $(STB),,$(COPY_VARIANTS))

.PHONY: bench-tables
bench: bench-tables
bench-tables: $(SPEED_REPORT) $(filter-out $(OTHER_RESULTS),$(PROGRAM_RESULTS))
	@$(SPEED_REPORT) $(SPEED) replication tables
