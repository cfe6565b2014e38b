# The `trefoil` command.
CLI_SOURCES := $(sort $(wildcard sw/cli/*.c))
CLI_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/obj/%.o)

$(TREFOIL): $(CLI_OBJECTS) $(HOST_ARCHIVES)
	@mkdir -p $(@D)
	@$(PROGRESS) "  LINK $@"
	@$(HOST_CXX) $(HOST_LDFLAGS) $^ $(HOST_LDLIBS) -o $@

-include $(CLI_OBJECTS:.o=.d)
