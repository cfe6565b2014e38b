# What programs link with and include. sw/runtime/lib/ becomes bitcode, whose loops can be offloaded
# with the program's; sw/runtime/system/ and sw/runtime/float/ are compiled once, here.
PICOLIBC := /usr/lib/picolibc/riscv64-unknown-elf
LIBGCC    = $(shell riscv64-unknown-elf-gcc -march=rv32im -mabi=ilp32 -print-libgcc-file-name)
LIBCXX   := $(LLVM_DIR)/include/c++/v1
RUNTIME  := $(BUILD)/lib/trefoil

TOOLCHAIN_DEFINES = -DLLVM_TOOLS='"$(LLVM_DIR)/bin"' -DPICOLIBC='"$(PICOLIBC)"' -DLIBGCC='"$(LIBGCC)"' \
                    -DLIBCXX='"$(LIBCXX)"'
$(BUILD)/obj/sw/compiler/driver/%.o: HOST_CPPFLAGS += $(TOOLCHAIN_DEFINES)
$(BUILD)/obj/sw/cli/ar.o: HOST_CPPFLAGS += $(TOOLCHAIN_DEFINES)

CORE_TARGET   := --target=riscv32-unknown-elf -march=rv32im -mabi=ilp32 -mtune=rocket
CORE_CPPFLAGS := $(CORE_TARGET) -D__TREFOIL__ -Isw -isystem sw/runtime/include \
                 -isystem sw/runtime/include/libc -isystem $(PICOLIBC)/include
# The compiler knows the runtime's loops by the name of their file, even once they are inlined.
CORE_CFLAGS   := -std=gnu17 -O2 -gline-tables-only -fdebug-compilation-dir=. \
                 '-ffile-prefix-map=sw/runtime=<runtime>' $(HOST_WARNINGS)

RUNTIME_SOURCES := $(sort $(shell find sw/runtime -name '*.c'))
RUNTIME_OBJECTS := $(RUNTIME_SOURCES:sw/runtime/%.c=$(BUILD)/runtime/%.o)
RUNTIME_HEADERS := $(shell cd sw/runtime && find include -name '*.h') \
                   include/arch/address_map.h include/arch/isa.h
RUNTIME_FILES   := $(addprefix $(RUNTIME)/,start.o libruntime.a trefoil.ld toolchain.cmake \
                   $(RUNTIME_HEADERS))
PRODUCTS        += $(RUNTIME_FILES)

# Without -fno-builtin the optimiser would turn these functions into calls to themselves.
$(BUILD)/runtime/system/%.o $(BUILD)/runtime/float/%.o: \
  CORE_CFLAGS += -fno-builtin -ffunction-sections -fdata-sections
$(BUILD)/runtime/lib/string/%.o: CORE_CFLAGS += -fno-builtin
# Every program that prints carries these.
$(patsubst %,$(BUILD)/runtime/system/%.o,console format format_print format_real format_scan): \
  CORE_CFLAGS += -Os
# Nothing else has float instructions, so that a program without floats needs no Zfinx.
FLOAT_TARGET := $(if $(filter 1,$(ZFINX)),-march=rv32im_zfinx)
$(BUILD)/runtime/float/%.o: CORE_CFLAGS += $(FLOAT_TARGET)
$(filter $(BUILD)/runtime/float/%,$(RUNTIME_OBJECTS)): $(MACHINE_STAMP)
$(BUILD)/runtime/lib/%.o: CORE_CFLAGS += -emit-llvm -Xclang -disable-llvm-passes

$(BUILD)/runtime/%.o: sw/runtime/%.c
	@mkdir -p $(@D)
	@$(PROGRESS) "  CC   $<"
	@$(LLVM_DIR)/bin/clang $(CORE_CPPFLAGS) $(CORE_CFLAGS) -MD -MP -c $< -o $@

$(RUNTIME)/libruntime.a: $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@ && $(LLVM_DIR)/bin/llvm-ar rcs $@ $^

$(RUNTIME)/start.o: sw/runtime/start.S sw/arch/isa.h
	@mkdir -p $(@D)
	@$(LLVM_DIR)/bin/clang $(CORE_CPPFLAGS) -c $< -o $@

$(RUNTIME)/trefoil.ld: sw/runtime/trefoil.ld.in sw/arch/address_map.h $(MACHINE_STAMP)
	@mkdir -p $(@D)
	@$(HOST_CC) -E -P -x c -Isw $(MACHINE_DEFINES) $< -o $@

$(RUNTIME)/toolchain.cmake: sw/runtime/toolchain.cmake
	@install -D -m 644 $< $@

$(RUNTIME)/include/arch/%.h: sw/arch/%.h
	@install -D -m 644 $< $@

$(RUNTIME)/include/%.h: sw/runtime/include/%.h
	@install -D -m 644 $< $@

-include $(RUNTIME_OBJECTS:.o=.d)
