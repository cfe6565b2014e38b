CAPI=2:
name: other:chip:chip:0
description: A project that depends on Trefoil. check.sh gathers its files.

filesets:
  block:
    depend: [trefoil:ip:trefoil]
  own_ram:
    file_type: systemVerilogSource
    files: [trefoil_ram.sv]
  test:
    file_type: systemVerilogSource
    files: [trefoil_smoke_test.sv]
  synthesis:
    file_type: user
    files:
      - fusesoc.tcl: {copyto: synthesis.tcl}

parameters:
  Rows: {datatype: int, paramtype: vlogparam}
  Columns: {datatype: int, paramtype: vlogparam}
  BankKib: {datatype: int, paramtype: vlogparam}
  CodeKib: {datatype: int, paramtype: vlogparam}
  Zfinx: {datatype: int, paramtype: vlogparam}

targets:
  lint:
    filesets: [block, own_ram]
    flags: {trefoil_own_ram: true}
    toplevel: trefoil
    parameters: &parameters [Rows, Columns, BankKib, CodeKib, Zfinx]
    flow: lint
    flow_options: {tool: verilator, verilator_options: [-Wall]}
  sim:
    filesets: [block, test]
    toplevel: trefoil_smoke_test
    parameters: *parameters
    flow: sim
    flow_options:
      {tool: verilator, verilator_options: [--main, --timing], make_options: [OPT_FAST=-O0]}
  synth:
    filesets: [block, synthesis]
    toplevel: trefoil
    parameters: *parameters
    flow: generic
    flow_options: {tool: yosys, arch: ecp5, output_format: json, yosys_template: synthesis.tcl}
