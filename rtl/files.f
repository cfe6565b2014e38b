rtl/trefoil_pkg.sv
rtl/soc/trefoil.sv
