"""Builds the simulator of litex_sim's SoC with Trefoil, and with the example's firmware in ROM."""

import argparse
import subprocess
from pathlib import Path

from litex.build.sim.config import SimConfig
from litex.build.sim.platform import SimFinish
from litex.soc.integration.common import get_mem_data
from litex.soc.integration.soc import SoCRegion
from litex.tools.litex_sim import SimSoC

from . import add_trefoil

SHARED_BYTES = 0x4000
COMPILER = ["riscv64-unknown-elf-gcc", "--specs=picolibc.specs", "-march=rv32im", "-mabi=ilp32"]


def make_soc(verilog: Path) -> SimSoC:
    soc = SimSoC(
        cpu_type="vexriscv",
        cpu_variant="lite",  # has no data cache to keep in step with Trefoil's writes
        uart_name="sim",
        integrated_rom_size=0x20000,
        integrated_main_ram_size=2 * SHARED_BYTES,
    )
    soc.stop = SimFinish()
    add_trefoil(soc, verilog, outside=SoCRegion(soc.mem_map["main_ram"], SHARED_BYTES))
    soc.finalize()
    return soc


def compile_firmware(soc: SimSoC, arguments: list[str], directory: Path) -> Path:
    memories, registers = soc.bus.regions, soc.csr.regions
    symbols = {
        "__flash": memories["rom"].origin,
        "__flash_size": memories["rom"].size,
        "__ram": memories["sram"].origin,
        "__ram_size": memories["sram"].size,
        "trefoil_port": memories["trefoil"].origin,
        "trefoil_events": registers["trefoil"].origin,
        "main_ram": memories["main_ram"].origin,
        "uart": registers["uart"].origin,
        "stop": registers["stop"].origin,
    }
    program, image = directory / "firmware.elf", directory / "firmware.bin"
    defined = [f"-Wl,--defsym={name}={value:#x}" for name, value in symbols.items()]
    subprocess.run([*COMPILER, *defined, *arguments, "-Tpicolibc.ld", "-o", program], check=True)
    subprocess.run(["riscv64-unknown-elf-objcopy", "-Obinary", program, image], check=True)
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verilog", type=Path, help="the file of `make verilog`")
    parser.add_argument("directory", type=Path, help="gets gateware/obj_dir/Vsim")
    parser.add_argument("firmware", nargs=argparse.REMAINDER, help="sources and options for GCC")
    options = parser.parse_args()

    soc = make_soc(options.verilog)
    image = compile_firmware(soc, options.firmware, options.directory)
    soc.init_rom("rom", get_mem_data(str(image), endianness="little"))
    config = SimConfig()
    config.add_clocker("sys_clk", freq_hz=soc.sys_clk_freq)
    config.add_module("serial2console", "serial")
    gateware = options.directory / "gateware"
    soc.build(build_dir=str(gateware), build_name="sim", sim_config=config, run=False, jobs=1)
    subprocess.run(["bash", "build_sim.sh"], cwd=gateware, check=True)


if __name__ == "__main__":
    main()
