# The parts of the C++ library that libc++'s headers leave out of line. They join libruntime.a, as
# bitcode, which is quick to build. Only new and the ABI's functions are compiled here: LLVM knows
# more of a call to them than it would find out from their bodies.
CXX_RUNTIME_SOURCES := $(sort $(wildcard sw/runtime/cxx/*.cpp))
CXX_RUNTIME_OBJECTS := $(CXX_RUNTIME_SOURCES:sw/runtime/%.cpp=$(BUILD)/runtime/%.o)
CXX_NATIVE_OBJECTS  := $(addprefix $(BUILD)/runtime/cxx/,new.o abi.o)
PRODUCTS            += $(RUNTIME)/include/c++/__config_site

CORE_CXX_DIALECT := -std=gnu++20 -fno-exceptions -fno-rtti -D_GNU_SOURCE -nostdinc++ \
                    -isystem sw/runtime/include/c++ -isystem $(LIBCXX) $(CORE_CPPFLAGS)
CORE_CXXFLAGS    := $(filter-out -std=%,$(CORE_CFLAGS)) -D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES \
                    -ffunction-sections -fdata-sections

$(filter-out $(CXX_NATIVE_OBJECTS),$(CXX_RUNTIME_OBJECTS)): \
  CORE_CXXFLAGS += -emit-llvm -Xclang -disable-llvm-passes

$(BUILD)/runtime/%.o: sw/runtime/%.cpp
	@mkdir -p $(@D)
	@$(PROGRESS) "  CXX  $<"
	@$(LLVM_DIR)/bin/clang $(CORE_CXX_DIALECT) $(CORE_CXXFLAGS) -MD -MP -c $< -o $@

$(RUNTIME)/libruntime.a: $(CXX_RUNTIME_OBJECTS)

$(RUNTIME)/include/c++/%: sw/runtime/include/c++/%
	@install -D -m 644 $< $@

-include $(CXX_RUNTIME_OBJECTS:.o=.d)
